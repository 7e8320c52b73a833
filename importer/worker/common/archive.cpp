#include "archive.h"

#include "formats/files.h"
#include "formats/inflate.h"
#include "scene/capacity.h"
#include "scene/diagnostic.h"

#include <QByteArray>
#include <libdeflate.h>
#include <zip.h>

#include <algorithm>

namespace cgscene::worker {
namespace {

std::string keyOf(std::string_view name) {
    std::string key = lowerCase(QByteArray::fromPercentEncoding({name.data(), qsizetype(name.size())}).toStdString());
    std::ranges::replace(key, '\\', '/');
    return Path(key).lexically_normal().relative_path().string();
}

} // namespace

Archive::Archive(Bytes file, std::string fileName)
    : m_file(std::move(file)), m_fileName(std::move(fileName)), m_zip(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(m_file.data(), m_file.size(), 0, nullptr);
    m_zip.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!m_zip) {
        zip_source_free(source);
        fail(Code::Malformed, tr("{} is not a whole ZIP archive. It may have been copied incompletely.", m_fileName));
    }
    for (int index = 0; index < zip_get_num_entries(m_zip.get(), 0); ++index) {
        if (const char* name = zip_get_name(m_zip.get(), index, 0))
            m_entries.emplace(keyOf(name), index);
    }
}

Bytes Archive::read(std::string_view name) const {
    const auto entry = m_entries.find(keyOf(name));
    zip_stat_t status{};
    if (entry == m_entries.end() || zip_stat_index(m_zip.get(), entry->second, 0, &status) != 0)
        return {};
    if (status.size > zip_uint64_t(capacity::unpackedBytes))
        fail(Code::TooLarge,
             tr("{} in {} unpacks to more than {} GB.", name, m_fileName, capacity::unpackedBytes >> 30));
    // libdeflate unpacks the usual method three times as fast as libzip does.
    const bool isDeflated = status.comp_method == ZIP_CM_DEFLATE && status.encryption_method == ZIP_EM_NONE;
    const auto failDamaged = [&] { fail(Code::Malformed, tr("{} in {} is damaged or encrypted.", name, m_fileName)); };
    if (status.comp_size > m_file.size() || status.size > status.comp_size * bestCompression)
        failDamaged();
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(m_zip.get(), entry->second, isDeflated ? ZIP_FL_COMPRESSED : 0), zip_fclose);
    Buffer<char> packed(isDeflated ? status.comp_size : 0), content(status.size + readPadding);
    std::fill_n(content.begin() + status.size, readPadding, '\0');
    const std::span unpacked(content.data(), status.size), stored = isDeflated ? std::span(packed) : unpacked;
    if (!file || zip_fread(file.get(), stored.data(), stored.size()) != std::ssize(stored) ||
        (isDeflated && !inflate({packed.data(), packed.size()}, Framing::Raw, unpacked)) ||
        libdeflate_crc32(0, unpacked.data(), unpacked.size()) != status.crc)
        failDamaged();
    return Bytes(std::move(content)).slice(0, status.size);
}

} // namespace cgscene::worker
