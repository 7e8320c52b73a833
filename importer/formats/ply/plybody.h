#pragma once

#include "plyheader.h"

#include <atomic>

namespace cgscene::ply {

/// The values of one vertex, face or edge.
struct Record {
    std::size_t index = 0;
    const char* place = nullptr;
    std::array<double, RoleCount> values{}; ///< By role; zero for one that the element lacks.
    std::vector<double> vertexList;
    std::vector<double> uvList;
};

/// Consecutive records of an element.
struct Run {
    std::size_t first;
    std::size_t count;
    const char* start;
};

/// The data after the header, in any encoding, cut into runs that can be read on different cores.
class Body {
public:
    /// Finds all records first, so that the counts of the header are true before anything is allocated for them.
    Body(const ReadContext& context, const Bytes& bytes, const Header& header);

    const std::vector<Run>& runs(const Element& element) const { return m_runs[&element - m_header.elements.data()]; }
    void read(const Element& element, const Run& run, const std::function<void(const Record&)>& visit);
    /// With the record's line, if the file is text.
    [[noreturn]] void failAt(const char* place, Code code, std::string message) const;
    /// Warns of what `read` put up with.
    void reportLiberties() const;

private:
    const char* findRuns(const Element& element, const char* at);
    const char* skipRecord(const Element& element, const char* at) const;

    const ReadContext& m_context;
    const Header& m_header;
    std::optional<TextFile> m_file;
    std::string_view m_data;
    std::vector<std::vector<Run>> m_runs;
    std::atomic<const char*> m_decimalComma = nullptr;
    std::atomic<const char*> m_unlikeHeader = nullptr;
};

} // namespace cgscene::ply
