#include "numberlist.h"

#include "scene/parallel.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace cgscene {
namespace {

bool isSeparator(char c) {
    return int(static_cast<unsigned char>(c) <= ' ') | int(c == ',');
}

/// Programs also write flags and ids without a sign, so those wrap around.
template <class T>
inline const char* parseWhole(const char* begin, const char* end, T& number) {
    const bool negative = begin != end && *begin == '-';
    const char* digits = begin + (negative || (begin != end && *begin == '+'));
    const char* next = digits;
    std::make_unsigned_t<T> value = 0;
    for (; next != end && *next >= '0' && *next <= '9'; ++next) {
        if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, *next - '0', &value))
            return begin;
    }
    number = T(negative ? -value : value);
    return next == digits ? begin : next;
}

template <class T>
const char* parseReal(const char* begin, const char* end, T& number) {
    const char* digits = begin + (begin != end && *begin == '+');
    const char* stop = fast_float::from_chars(digits, end, number).ptr;
    if (stop == digits)
        return begin;
    if (stop == end || (*stop != '#' && *stop != '('))
        return stop;
    // Windows programs write "1.#INF", "-1.#IND" and "-nan(ind)".
    number = std::numeric_limits<T>::quiet_NaN();
    return std::find_if(stop, end, isSeparator);
}

struct Piece {
    std::string_view text;
    std::size_t first = 0; ///< The place of its first number in the list.
    std::string_view fault;
};

std::size_t countWords(std::string_view text) {
    // A loop of this shape is one that compilers turn into vector instructions.
    constexpr std::size_t block = 128;
    const auto startsWord = [&](std::size_t i) { return int(isSeparator(text[i - 1])) & int(!isSeparator(text[i])); };
    std::size_t count = !isSeparator(text.front()), next = 1;
    for (; next + block <= text.size(); next += block) {
        std::uint8_t inBlock = 0;
        for (std::size_t i = 0; i < block; ++i)
            inBlock += startsWord(next + i);
        count += inBlock;
    }
    for (; next < text.size(); ++next)
        count += startsWord(next);
    return count;
}

/// Returns the fault, if there is one.
template <class T>
std::string_view readWords(std::string_view text, T* numbers) {
    constexpr std::size_t longestShown = 24;
    const char* end = text.data() + text.size();
    for (const char* next = text.data(); next != end;) {
        if (isSeparator(*next)) {
            ++next;
            continue;
        }
        const char* stop = parseNumber(next, end, *numbers++);
        if (stop != end && !isSeparator(*stop))
            return std::string_view(next, std::find_if(next, end, isSeparator)).substr(0, longestShown);
        next = stop;
    }
    return {};
}

} // namespace

template <class T>
const char* parseNumber(const char* begin, const char* end, T& number) {
    if constexpr (std::is_integral_v<T>)
        return parseWhole(begin, end, number);
    else
        return parseReal(begin, end, number);
}

template <class T>
NumberList<T> readNumberList(std::string_view text) {
    constexpr std::size_t pieceSize = 1 << 17;
    std::vector<Piece> pieces;
    std::size_t count = 0;
    while (!text.empty()) {
        const auto end = std::find_if(text.begin() + std::min(pieceSize, text.size()), text.end(), isSeparator);
        pieces.push_back({{text.begin(), end}, count});
        count += countWords(pieces.back().text);
        text = {end, text.end()};
    }
    NumberList<T> list{Buffer<T>(count)};
    parallelFor(pieces.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (Piece& piece : std::span(pieces).subspan(begin, end - begin))
            piece.fault = readWords(piece.text, list.numbers.data() + piece.first);
    });
    const auto faulty = std::ranges::find_if(pieces, [](const Piece& piece) { return !piece.fault.empty(); });
    if (faulty != pieces.end())
        list.fault = faulty->fault;
    return list;
}

template const char* parseNumber(const char*, const char*, double&);
template const char* parseNumber(const char*, const char*, std::int32_t&);
template const char* parseNumber(const char*, const char*, std::int64_t&);
template NumberList<float> readNumberList(std::string_view);
template NumberList<double> readNumberList(std::string_view);
template NumberList<std::int32_t> readNumberList(std::string_view);
template NumberList<std::int64_t> readNumberList(std::string_view);

} // namespace cgscene
