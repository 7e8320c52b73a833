#pragma once

#include "transform.h"

namespace cgscene {

/// Two transforms without shear whose product `outer · inner` is any affine map. The inner one only rotates.
struct ShearSplit {
    Trs outer;
    Trs inner;
};
ShearSplit splitShear(const Affine& m);

} // namespace cgscene
