#pragma once

#include "document.h"

namespace cgscene::collada {

/// Adds the file's clips, or one with all its animation if it defines none. `nodes` says which node each <node> is,
/// and `morphs` which nodes each <morph> deforms.
void readClips(Scene& scene, const Document& document, const std::map<Element, int>& nodes,
               const std::multimap<Element, int>& morphs, worker::Job& job);

} // namespace cgscene::collada
