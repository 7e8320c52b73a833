#include "weights.h"

#include "scene/hierarchy.h"

#include <algorithm>

namespace cgscene::worker {

std::vector<Influences> influencesOf(std::size_t pointCount, int jointCount, std::vector<Weight> weights) {
    if (jointCount == 0)
        return {};
    if (jointCount >= std::numeric_limits<std::uint16_t>::max())
        fail(Code::TooLarge, tr("A skin has {}, and glTF allows 65,534.", counted(jointCount, "joint", "joints")));
    std::erase_if(weights, [&](const Weight& weight) {
        return std::size_t(weight.point) >= pointCount || weight.joint < 0 || weight.joint >= jointCount ||
               !std::isfinite(weight.share) || weight.share <= 0;
    });
    std::vector<Link> owners(weights.size());
    for (int i = 0; i < std::ssize(weights); ++i)
        owners[i] = {weights[i].point, i};
    const ChildLists weightsOfPoints(pointCount, owners);

    constexpr std::size_t most = 16;
    std::vector<Buffer<glm::u16vec4>> joints;
    std::vector<Buffer<glm::vec4>> shares;
    std::vector<Weight> own;
    for (int point = 0; point < int(pointCount); ++point) {
        own.clear();
        for (const int index : weightsOfPoints.of(point))
            own.push_back(weights[index]);
        if (own.empty())
            own.push_back({point, jointCount, 1});
        std::ranges::sort(own, {}, [](const Weight& weight) { return std::pair(-weight.share, weight.joint); });
        for (std::size_t i = 0; i < std::min(own.size(), most); ++i) {
            if (i / 4 == joints.size()) {
                joints.emplace_back(pointCount, glm::u16vec4(0));
                shares.emplace_back(pointCount, glm::vec4(0));
            }
            joints[i / 4][point][i % 4] = own[i].joint;
            shares[i / 4][point][i % 4] = own[i].share;
        }
    }
    std::vector<Influences> influences;
    influences.reserve(joints.size());
    for (std::size_t set = 0; set < joints.size(); ++set)
        influences.push_back({std::move(joints[set]), std::move(shares[set])});
    return influences;
}

} // namespace cgscene::worker
