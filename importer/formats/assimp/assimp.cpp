#include "assimp.h"

namespace cgscene {

Scene readWithAssimp(ReadContext& context) {
    fail(Code::UnsupportedFormat, tr("{} cannot be read yet.", context.path.filename().string()));
}

} // namespace cgscene
