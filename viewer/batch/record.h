#pragma once

#include "batch.h"
#include "formats/remote/connection.h"

#include <optional>

/// What a run asks of a worker, and what it gets back and keeps for the next run.
namespace cgscene::batch {

/// The messages between them, over the same kind of connection as the Assimp worker's.
constexpr MessageKind jobMessage = MessageKind::FileName;
constexpr MessageKind memoryMessage = MessageKind::Progress; ///< Resident bytes, in decimal digits.
constexpr MessageKind recordMessage = MessageKind::Scene;

struct Job {
    Path model;
    Path target;          ///< Empty to write nothing.
    BatchOptions options; ///< Only those that bear on one file.
    int threads = 1;
};

/// A file as it was at some time.
struct Stamp {
    Path path;
    std::int64_t size = -1;
    std::int64_t changed = 0; ///< Nanoseconds, by the inode's clock, which copying and unpacking cannot set back.
    std::uint64_t hash = 0;

    /// Reads the file only if it has been touched.
    bool holds() const;
};

/// The size is -1 if it cannot be read.
Stamp stampOf(const Path& file);

std::uint64_t hashOf(std::string_view bytes);

struct Record {
    BatchRow row;
    std::string recipe; ///< Stands for the program, the job and its options. Empty if the row must not be reused.
    std::vector<Stamp> inputs;
    std::vector<Stamp> outputs;
    std::vector<std::string> unresolved;
};

std::string encode(const Job& job);
Job decodeJob(std::string_view bytes);

std::string encode(const Record& record);
/// Nothing if the bytes are cut short or are no record.
std::optional<Record> decodeRecord(std::string_view bytes);

} // namespace cgscene::batch
