#pragma once

#include "text.h"

#include <exception>

namespace cgscene {

enum class Severity { Error, Warning, Info };

/// The spelling that `codeName` gives is a contract with scripts; docs/diagnostics.md explains each code.
enum class Code {
    // CGSCENE1 text
    BadHeader,
    BadNodeCount,
    Truncated,
    BadNumber,
    OutOfRange,
    BadScale,
    TrailingData,
    // Hierarchy
    ParentOutOfRange,
    ChildOutOfRange,
    SelfParent,
    DuplicateParent,
    Cycle,
    MissingNode,
    MissingMesh,
    // Transforms
    NonFiniteMatrix,
    NonAffineMatrix,
    // Files
    MissingFile,
    OutsideRoot,
    UnsupportedFormat,
    UnsupportedExtension,
    Malformed,
    BadMesh,
    TooLarge,
    WorkerFailed,
    // Export
    NotRepresentable,
    MissingTexture,
    VerifyFailed,
    WriteFailed,
    // Requests
    Cancelled,
    AmbiguousName,
    UnknownName,
    RefusedEdit,
    // Warnings and notes
    NonstandardSyntax,
    UndecodableTexture,
    RelocatedFile,
    DanglingReference,
    IgnoredData,
    StaleBounds,
    NoGeometry,
    ConvertedSpace,
    AdaptedScene,
    SuspiciousSize,
};

std::string_view codeName(Code code);
std::string_view severityName(Severity severity);

struct Diagnostic {
    Code code;
    std::string message;    ///< A sentence that an artist can act on, naming what it is about.
    std::vector<int> nodes; ///< The node at fault first.
    int line = 0;           ///< From 1; 0 where there is none.
    Severity severity = Severity::Error;
};

using Diagnostics = std::vector<Diagnostic>;

bool hasErrors(const Diagnostics& diagnostics);

/// Adds to the list, but only the first hundred of a code and one line that says there are more: a generated file can
/// repeat a fault a million times. Returns false once further ones would be left out.
bool report(Diagnostics& diagnostics, Diagnostic diagnostic);

/// Carries errors up from deep inside a reader, writer or edit. Public entry points return them as values.
struct Failure : std::exception {
    explicit Failure(Diagnostics errors) : diagnostics(std::move(errors)) {}
    const char* what() const noexcept override { return diagnostics.front().message.c_str(); }

    Diagnostics diagnostics;
};

[[noreturn]] void fail(Code code, std::string message, std::vector<int> nodes = {}, int line = 0);
/// Throws them all as a Failure if there is an error among them.
void failOnErrors(Diagnostics diagnostics);

/// For a `catch (...)` block: appends what is being thrown. Lack of memory is `too-large`, and an exception from a
/// library gets the code `otherwise`.
void reportCurrentException(Diagnostics& diagnostics, Code otherwise);

} // namespace cgscene
