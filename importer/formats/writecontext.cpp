#include "writecontext.h"

#include "images.h"

namespace cgscene {

std::string WriteContext::addImage(int image) const {
    const Image& source = evaluation.scene().images[image];
    return addSideFile(imageFileName(source), source.encoded);
}

} // namespace cgscene
