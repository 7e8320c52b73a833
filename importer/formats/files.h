#pragma once

#include "scene/array.h"

#include <filesystem>

namespace cgscene {

using Path = std::filesystem::path;

/// Zero bytes that follow what `readFile` returns, so that a parser may read a little past the end.
constexpr std::size_t readPadding = 64;

/// A copy of the whole file, which no later change to it can disturb. Throws `missing-file` or `too-large`.
Bytes readFile(const Path& path);

/// Writes a file under another name and renames it, so that a failure leaves the old one. Throws `write-failed`.
void replaceFile(const Path& path, std::string_view content);

/// Whether one of the files is this one, under whatever name or link.
bool isAmong(const Path& file, std::span<const Path> files);

/// Whether the path, as it is spelled, is the folder or lies below it. Nothing lies in an empty path.
bool isUnder(const Path& path, const Path& folder);

/// Names that are the same in this form collide on the disks of Windows and macOS.
std::string caseFolded(const Path& name);

/// Lower case, without the dot.
std::string extensionOf(const Path& path);

/// Without a byte order mark, and as UTF-8 if the mark says UTF-16 or UTF-32. Padded like `readFile`.
Bytes decodeText(const Bytes& bytes);

/// The text with any bytes that are not UTF-8 replaced, for a name read from a file.
std::string validUtf8(std::string_view text);

} // namespace cgscene
