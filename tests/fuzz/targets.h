#pragma once

#include "formats/files.h"

namespace cgscene::test {

/// Feeds bytes to one of our parsers, as run.sh names them. A scene that it accepts is posed, drawn and exported in
/// `folder`. Returns what went wrong beyond a clean rejection; empty if nothing did.
std::string exercise(std::string_view target, std::string_view input, const Path& folder);

} // namespace cgscene::test
