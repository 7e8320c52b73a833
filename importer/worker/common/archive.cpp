#include "archive.h"

#include "formats/files.h"
#include "scene/capacity.h"
#include "scene/diagnostic.h"

#include <QByteArray>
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
    // Its declared size is not trusted with an allocation. Reading to the end also checks the checksum.
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> packed(zip_fopen_index(m_zip.get(), entry->second, 0),
                                                                   zip_fclose);
    constexpr std::size_t step = std::size_t(1) << 16;
    Buffer<char> content;
    content.reserve(std::min<std::size_t>(status.size, 16 * m_file.size()) + step);
    for (std::size_t size = 0;;) {
        content.resize(size + step);
        const zip_int64_t count = packed ? zip_fread(packed.get(), content.data() + size, step) : -1;
        if (count < 0 || size + count > status.size)
            fail(Code::Malformed, tr("{} in {} is damaged or encrypted.", name, m_fileName));
        if (count == 0) {
            std::fill_n(content.begin() + size, readPadding, '\0');
            return Bytes(std::move(content)).slice(0, size);
        }
        size += count;
    }
}

} // namespace cgscene::worker
