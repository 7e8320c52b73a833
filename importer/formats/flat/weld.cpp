#include "weld.h"

#include "scene/attributes.h"
#include "scene/parallel.h"

#include <algorithm>
#include <bit>

namespace cgscene {
namespace {

constexpr std::size_t grain = 1 << 16;

} // namespace

Numbering::Numbering(std::size_t expected) {
    resize(std::bit_ceil(expected + expected / 2 + 16));
}

void Numbering::resize(std::size_t slotCount) {
    Buffer<Slot> slots(slotCount, {0, vacant});
    m_mask = slotCount - 1;
    for (const Slot& slot : m_slots) {
        if (slot.number == vacant)
            continue;
        std::size_t at = slot.hash & m_mask;
        while (slots[at].number != vacant)
            at = (at + 1) & m_mask;
        slots[at] = slot;
    }
    m_slots = std::move(slots);
}

Welding findDuplicates(const Primitive& primitive) {
    const std::size_t count = primitive.positions.size();
    Welding welding{Buffer<std::uint32_t>(count, 0), {}};
    Buffer<std::uint32_t>& hashes = welding.numbers;
    parallelFor(count, grain, [&](std::size_t begin, std::size_t end) {
        forEachAttribute(primitive, [&]<class T>(const Array<T>& values) {
            // Adding zero turns -0 into 0, which it equals.
            for (std::size_t i = begin; i < end; ++i)
                hashes[i] = std::uint32_t(hashWords(values[i] + T(0), hashes[i]));
        });
    });

    constexpr std::size_t ahead = 16;
    Numbering numbering(count);
    welding.firsts.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        if (i + ahead < count)
            numbering.prefetch(hashes[i + ahead]);
        welding.numbers[i] = numbering.numberOf(hashes[i], [&](std::uint32_t number) {
            const std::uint32_t other = welding.firsts[number];
            bool same = true;
            // Equal bits count too: else many NaNs would all probe past each other.
            forEachAttribute(primitive, [&](const auto& values) {
                same = same &&
                       (values[i] == values[other] || viewOf(values.slice(i, 1)) == viewOf(values.slice(other, 1)));
            });
            return same;
        });
        if (welding.numbers[i] == welding.firsts.size())
            welding.firsts.push_back(std::uint32_t(i));
    }
    return welding;
}

Primitive welded(Primitive primitive) {
    const Welding welding = findDuplicates(primitive);
    if (welding.firsts.size() == primitive.positions.size())
        return primitive;
    Buffer<std::uint32_t> indices(primitive.indices.size());
    parallelFor(indices.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            indices[i] = welding.numbers[primitive.indices[i]];
    });
    primitive = withVertices(std::move(primitive), welding.firsts);
    primitive.indices = std::move(indices);
    return primitive;
}

Primitive unwelded(const Primitive& primitive) {
    Primitive result = withVertices(primitive, primitive.indices);
    result.indices = sequentialIndices(primitive.indices.size());
    return result;
}

Primitive withVertices(Primitive primitive, std::span<const std::uint32_t> vertices) {
    forEachAttribute(primitive, [&]<class T>(Array<T>& values) {
        Buffer<T> chosen(vertices.size());
        parallelFor(vertices.size(), grain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                chosen[i] = values[vertices[i]];
        });
        values = std::move(chosen);
    });
    primitive.indices = {};
    return primitive;
}

} // namespace cgscene
