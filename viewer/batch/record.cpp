#include "record.h"

#include "rowjson.h"

#include <QCborArray>
#include <QCborValue>
#include <xxhash.h>

#include <fstream>
#include <sys/stat.h>

// CBOR, since a path need not be UTF-8.
namespace cgscene::batch {
namespace {

QCborValue packed(const std::string& bytes) {
    return QByteArray::fromStdString(bytes);
}

QCborValue packed(const Stamp& stamp) {
    return QCborArray{packed(stamp.path.string()), qint64(stamp.size), qint64(stamp.changed), qint64(stamp.hash)};
}

template <class T>
QCborValue packed(const std::vector<T>& items) {
    QCborArray array;
    for (const T& item : items)
        array.append(packed(item));
    return array;
}

std::string bytesOf(const QCborValue& value) {
    return value.toByteArray().toStdString();
}

std::vector<Stamp> stampsOf(const QCborValue& value) {
    std::vector<Stamp> stamps;
    for (const QCborValue item : value.toArray())
        stamps.push_back(
            {bytesOf(item[0]), item[1].toInteger(), item[2].toInteger(), std::uint64_t(item[3].toInteger())});
    return stamps;
}

QCborArray unpacked(std::string_view bytes) {
    QCborParserError error;
    const QCborValue value = QCborValue::fromCbor(bytes.data(), qsizetype(bytes.size()), &error);
    return error.error == QCborError::NoError ? value.toArray() : QCborArray();
}

Stamp statusOf(const Path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return {file};
    return {file, status.st_size, status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

std::uint64_t contentHash(const Path& file) {
    std::ifstream stream(file, std::ios::binary);
    Buffer<char> block(1 << 16);
    std::uint64_t hash = 0;
    while (stream.read(block.data(), std::ssize(block)).gcount() > 0)
        hash = XXH3_64bits_withSeed(block.data(), stream.gcount(), hash);
    return hash;
}

} // namespace

bool Stamp::holds() const {
    const Stamp now = statusOf(path);
    return size >= 0 && now.size == size && (now.changed == changed || contentHash(path) == hash);
}

Stamp stampOf(const Path& file) {
    const std::uint64_t hash = statusOf(file).size < 0 ? 0 : contentHash(file);
    Stamp stamp = statusOf(file);
    stamp.hash = hash;
    return stamp;
}

std::uint64_t hashOf(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string encode(const Job& job) {
    const BatchOptions& options = job.options;
    const QCborArray fields{packed(job.model), packed(job.target),          job.threads,  options.unitScale,
                            options.zUp,       options.dropMissingTextures, options.bake, packed(options.searchPaths)};
    return fields.toCborValue().toCbor().toStdString();
}

Job decodeJob(std::string_view bytes) {
    const QCborArray fields = unpacked(bytes);
    Job job{bytesOf(fields[0]),
            bytesOf(fields[1]),
            {.unitScale = fields[3].toDouble(),
             .zUp = fields[4].toBool(),
             .dropMissingTextures = fields[5].toBool(),
             .bake = fields[6].toBool()},
            int(fields[2].toInteger(1))};
    for (const QCborValue folder : fields[7].toArray())
        job.options.searchPaths.emplace_back(bytesOf(folder));
    return job;
}

std::string encode(const Record& record) {
    const QCborArray fields{packed(rowJson(record.row)), packed(record.row.thumbnail), packed(record.recipe),
                            packed(record.inputs),       packed(record.outputs),       packed(record.unresolved)};
    return fields.toCborValue().toCbor().toStdString();
}

std::optional<Record> decodeRecord(std::string_view bytes) {
    const QCborArray fields = unpacked(bytes);
    std::optional<ParsedRow> parsed = parseRow(bytesOf(fields[0]));
    if (!parsed || fields.size() != 6)
        return std::nullopt;
    Record record{std::move(parsed->row), bytesOf(fields[2]), stampsOf(fields[3]), stampsOf(fields[4])};
    record.row.thumbnail = bytesOf(fields[1]);
    for (const QCborValue reference : fields[5].toArray())
        record.unresolved.push_back(bytesOf(reference));
    return record;
}

} // namespace cgscene::batch
