#pragma once

namespace cgscene {

/// Calls `visit` on each array of a primitive that has an entry for every vertex; empty ones are passed over.
template <class AnyPrimitive, class Visit>
void forEachAttribute(AnyPrimitive& primitive, const Visit& visit) {
    const auto visitGiven = [&](auto&... attributes) { ((attributes.empty() ? void() : visit(attributes)), ...); };
    visitGiven(primitive.positions, primitive.normals, primitive.tangents, primitive.colors);
    for (auto& uvs : primitive.uvs)
        visitGiven(uvs);
    for (auto& influences : primitive.influences)
        visitGiven(influences.joints, influences.weights);
    for (auto& target : primitive.targets)
        visitGiven(target.positions, target.normals);
}

} // namespace cgscene
