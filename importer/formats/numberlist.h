#pragma once

#include "scene/array.h"

/// Numbers in text, as float, double, int32 or int64, whatever the locale.
namespace cgscene {

/// Returns where the number ends, which is `begin` if there is none.
template <class T>
const char* parseNumber(const char* begin, const char* end, T& number);

template <class T>
struct NumberList {
    Buffer<T> numbers;
    std::string_view fault; ///< The start of the first word that is no such number; the numbers are then void.
};

/// They are separated by white space or commas. A long list is read on all cores.
template <class T>
NumberList<T> readNumberList(std::string_view text);

} // namespace cgscene
