#include "output.h"

#include "scene/parallel.h"

#include <algorithm>

namespace cgscene {

void Output::grow(std::size_t count) {
    Buffer<char> bytes(std::max(2 * m_bytes.size(), m_size + count + 256));
    std::copy_n(m_bytes.data(), m_size, bytes.data());
    m_bytes = std::move(bytes);
}

void writeItems(const Sink& write, const Progress& progress, std::size_t partCount,
                const std::function<std::size_t(std::size_t)>& itemCount, const ItemWriter& format) {
    constexpr std::size_t blockItems = 1 << 12;
    std::vector<std::size_t> starts{0};
    for (std::size_t part = 0; part < partCount; ++part)
        starts.push_back(starts.back() + itemCount(part));
    const std::size_t total = starts.back();

    const auto formatBlock = [&](Output& out, std::size_t first) {
        const std::size_t end = std::min(total, first + blockItems);
        out.clear();
        for (std::size_t part = std::ranges::upper_bound(starts, first) - starts.begin() - 1; starts[part] < end;
             ++part) {
            if (starts[part] < starts[part + 1])
                format(out, part, std::max(first, starts[part]) - starts[part],
                       std::min(end, starts[part + 1]) - starts[part]);
        }
    };
    std::vector<Output> blocks(64);
    for (std::size_t first = 0; first < total; first += blocks.size() * blockItems) {
        progress.reach(double(first) / double(total));
        const std::size_t count = std::min(blocks.size(), (total - first + blockItems - 1) / blockItems);
        parallelFor(count, 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t block = begin; block < end; ++block)
                formatBlock(blocks[block], first + block * blockItems);
        });
        for (std::size_t block = 0; block < count; ++block)
            write(blocks[block].view());
    }
}

std::string oneLine(std::string_view name) {
    std::string line(name);
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' '; }, ' ');
    line.erase(line.find_last_not_of(' ') + 1).erase(0, line.find_first_not_of(' '));
    // It would join the next line to this one.
    if (line.ends_with('\\'))
        line.back() = '/';
    return line;
}

std::string UniqueNames::claim(const std::string& wished) {
    const auto [entry, isNew] = m_lastSuffixes.try_emplace(wished, 0);
    if (isNew)
        return wished;
    for (int& suffix = entry->second;;) {
        std::string name = fmt::format("{}.{:03}", wished, ++suffix);
        if (m_lastSuffixes.try_emplace(name, 0).second)
            return name;
    }
}

} // namespace cgscene
