#pragma once

#include "scene/array.h"

#include <map>

struct zip;

namespace cgscene::worker {

/// A ZIP file in memory.
class Archive {
public:
    /// Throws `malformed`.
    Archive(Bytes file, std::string fileName);

    /// The names of its files, in lower case and ordered, each with its place.
    const std::map<std::string, int>& entries() const { return m_entries; }
    /// `name` may be in any letter case, start with a slash and have percent escapes. Empty if there is no such file.
    /// Throws `malformed` or `too-large`.
    Bytes read(std::string_view name) const;

private:
    Bytes m_file;
    std::string m_fileName;
    std::unique_ptr<zip, void (*)(zip*)> m_zip;
    std::map<std::string, int> m_entries;
};

} // namespace cgscene::worker
