#pragma once

#include "formats/writecontext.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <unordered_map>

namespace cgscene {

/// Collects text or binary data. Numbers are written with the fewest digits that give them back, in any locale.
class Output {
public:
    Output& operator<<(std::string_view text) {
        if (!text.empty())
            std::memcpy(extend(text.size()), text.data(), text.size());
        return *this;
    }
    Output& operator<<(char character) {
        *extend(1) = character;
        return *this;
    }
    template <class Number>
    requires std::is_arithmetic_v<Number> Output& operator<<(Number number) {
        constexpr std::size_t longest = 32;
        char* start = extend(longest);
        // Adding zero turns -0 into 0.
        m_size = std::to_chars(start, start + longest, number + Number(0)).ptr - m_bytes.data();
        return *this;
    }
    /// With spaces between the components.
    template <int Length, class Number>
    Output& operator<<(const glm::vec<Length, Number>& vector) {
        for (int i = 0; i + 1 < Length; ++i)
            *this << vector[i] << ' ';
        return *this << vector[Length - 1];
    }
    /// The bytes of plain data.
    template <class T>
    Output& binary(const T& value) {
        static_assert(std::endian::native == std::endian::little);
        std::memcpy(extend(sizeof(T)), &value, sizeof(T));
        return *this;
    }
    /// Overwrites what `binary` wrote at that size.
    template <class T>
    void patch(std::size_t at, const T& value) {
        std::memcpy(&m_bytes[at], &value, sizeof(T));
    }

    std::size_t size() const { return m_size; }
    std::string_view view() const { return {m_bytes.data(), m_size}; }
    void clear() { m_size = 0; }

private:
    char* extend(std::size_t count) {
        if (m_size + count > m_bytes.size())
            grow(count);
        m_size += count;
        return m_bytes.data() + m_size - count;
    }
    void grow(std::size_t count);

    Buffer<char> m_bytes;
    std::size_t m_size = 0;
};

/// Writes items `begin` to `end` of a part. It is called on any thread.
using ItemWriter = std::function<void(Output& out, std::size_t part, std::size_t begin, std::size_t end)>;

/// Formats the items of all parts on all cores, whether the parts are many or large, and writes them in order, with
/// little in memory at a time. `itemCount` takes a part's number.
void writeItems(const Sink& write, const Progress& progress, std::size_t partCount,
                const std::function<std::size_t(std::size_t)>& itemCount, const ItemWriter& format);

/// A name that stays on its line in a text format.
std::string oneLine(std::string_view name);

/// Makes names distinct by adding ".001" and so on, in constant time however many are equal.
class UniqueNames {
public:
    std::string claim(const std::string& wished);

private:
    std::unordered_map<std::string, int> m_lastSuffixes;
};

} // namespace cgscene
