#include "diagnostic.h"

#include <algorithm>
#include <new>
#include <stdexcept>

namespace cgscene {

std::string_view codeName(Code code) {
    switch (code) {
    case Code::BadHeader:
        return "bad-header";
    case Code::BadNodeCount:
        return "bad-node-count";
    case Code::Truncated:
        return "truncated";
    case Code::BadNumber:
        return "bad-number";
    case Code::OutOfRange:
        return "out-of-range";
    case Code::BadScale:
        return "bad-scale";
    case Code::TrailingData:
        return "trailing-data";
    case Code::ParentOutOfRange:
        return "parent-out-of-range";
    case Code::ChildOutOfRange:
        return "child-out-of-range";
    case Code::SelfParent:
        return "self-parent";
    case Code::DuplicateParent:
        return "duplicate-parent";
    case Code::Cycle:
        return "cycle";
    case Code::MissingNode:
        return "missing-node";
    case Code::MissingMesh:
        return "missing-mesh";
    case Code::NonFiniteMatrix:
        return "non-finite-matrix";
    case Code::NonAffineMatrix:
        return "non-affine-matrix";
    case Code::MissingFile:
        return "missing-file";
    case Code::OutsideRoot:
        return "outside-root";
    case Code::UnsupportedFormat:
        return "unsupported-format";
    case Code::UnsupportedExtension:
        return "unsupported-extension";
    case Code::Malformed:
        return "malformed";
    case Code::BadMesh:
        return "bad-mesh";
    case Code::TooLarge:
        return "too-large";
    case Code::WorkerFailed:
        return "worker-failed";
    case Code::NotRepresentable:
        return "not-representable";
    case Code::MissingTexture:
        return "missing-texture";
    case Code::VerifyFailed:
        return "verify-failed";
    case Code::WriteFailed:
        return "write-failed";
    case Code::Cancelled:
        return "cancelled";
    case Code::AmbiguousName:
        return "ambiguous-name";
    case Code::UnknownName:
        return "unknown-name";
    case Code::RefusedEdit:
        return "refused-edit";
    case Code::NonstandardSyntax:
        return "nonstandard-syntax";
    case Code::UndecodableTexture:
        return "undecodable-texture";
    case Code::RelocatedFile:
        return "relocated-file";
    case Code::DanglingReference:
        return "dangling-reference";
    case Code::IgnoredData:
        return "ignored-data";
    case Code::StaleBounds:
        return "stale-bounds";
    case Code::NoGeometry:
        return "no-geometry";
    case Code::ConvertedSpace:
        return "converted-space";
    case Code::AdaptedScene:
        return "adapted-scene";
    case Code::SuspiciousSize:
        return "suspicious-size";
    }
    return {};
}

std::string_view severityName(Severity severity) {
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "info";
}

bool hasErrors(const Diagnostics& diagnostics) {
    return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0;
}

bool report(Diagnostics& diagnostics, Diagnostic diagnostic) {
    constexpr int most = 100;
    const auto alike = std::ranges::count_if(diagnostics, [&](const Diagnostic& other) {
        return other.code == diagnostic.code && other.severity == diagnostic.severity;
    });
    if (alike < most)
        diagnostics.push_back(std::move(diagnostic));
    else if (alike == most)
        diagnostics.push_back({diagnostic.code, tr("There are more of this kind."), {}, 0, diagnostic.severity});
    return alike < most;
}

void fail(Code code, std::string message, std::vector<int> nodes, int line) {
    throw Failure({{code, std::move(message), std::move(nodes), line}});
}

void failOnErrors(Diagnostics diagnostics) {
    if (hasErrors(diagnostics))
        throw Failure(std::move(diagnostics));
}

void reportCurrentException(Diagnostics& diagnostics, Code otherwise) {
    try {
        throw;
    } catch (const Failure& failure) {
        diagnostics.insert(diagnostics.end(), failure.diagnostics.begin(), failure.diagnostics.end());
    } catch (const std::bad_alloc&) {
        diagnostics.push_back({Code::TooLarge, tr("There is not enough memory for this scene.")});
    } catch (const std::exception& exception) {
        diagnostics.push_back({otherwise, exception.what()});
    }
}

} // namespace cgscene
