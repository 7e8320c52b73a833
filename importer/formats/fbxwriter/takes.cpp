#include "lines.h"

#include "formats/flat/textfile.h"

#include <algorithm>

namespace cgscene::fbxwriter {
namespace {

using Property = Channel::Property;

std::int64_t ticksOf(double seconds) {
    constexpr double longest = 1e8;
    if (!(std::abs(seconds) <= longest))
        fail(Code::NotRepresentable,
             tr("An animation has a key at {} s, beyond the three years that FBX can count.", seconds));
    return std::llround(seconds * ticksPerSecond);
}

/// Writes the curves of one channel.
class CurveWriter {
public:
    /// Ids count from `firstObject`.
    CurveWriter(Section& out, const Layout& layout, int animation, std::int64_t firstObject)
        : m_out(out), m_layout(layout), m_animation(animation), m_objectCount(firstObject) {}

    void add(const Channel& channel) {
        const Lines lines = linesOf(m_layout, channel);
        for (const double time : lines.times)
            m_ticks.push_back(m_ticks.empty() ? ticksOf(time) : std::max(ticksOf(time), m_ticks.back() + 1));
        const int geometry = m_layout.geometryOf[channel.node];
        if (channel.property != Property::Weights) {
            constexpr std::array<std::array<std::string_view, 2>, 3> names{
                {{"T", "Lcl Translation"}, {"R", "Lcl Rotation"}, {"S", "Lcl Scaling"}}};
            const auto [name, propertyName] = names[std::size_t(channel.property)];
            addCurveNode(name, idOf(Kind::Model, channel.node), propertyName, lines, 0, {"d|X", "d|Y", "d|Z"});
        } else if (geometry >= 0) {
            const std::size_t targets = m_layout.scene.meshes[m_layout.geometries[geometry].mesh]->targetCount();
            for (std::size_t target = 0; target < std::min(targets, lines.width); ++target)
                addCurveNode("DeformPercent", idOf(Kind::ShapeChannel, geometry, target), "DeformPercent", lines,
                             target, {"d|DeformPercent"});
        }
    }

private:
    /// Animates one property of an object with the values of the keys from `firstValue` on, one for each component.
    void addCurveNode(std::string_view name, Id object, std::string_view propertyName, const Lines& lines,
                      std::size_t firstValue, std::initializer_list<std::string_view> components) {
        const Id id = idOf(Kind::CurveNode, m_animation, m_objectCount++);
        m_out.object("AnimationCurveNode", id, name, "AnimCurveNode", "", [&] {
            m_out.properties([&] {
                for (std::size_t i = 0; i < components.size(); ++i)
                    m_out.property(components.begin()[i], "Number", "A", {lines.values[firstValue + i]});
            });
        });
        m_out.connect(id, idOf(Kind::Layer, m_animation));
        m_out.connect(id, object, propertyName);
        for (std::size_t i = 0; i < components.size(); ++i)
            m_out.connect(addCurve(lines, firstValue + i), id, components.begin()[i]);
    }

    Id addCurve(const Lines& lines, std::size_t component) {
        constexpr std::int32_t linearInterpolation = 0x4, autoTangents = 0x100;
        // Two weights of a third, as 16-bit fractions in the bits of a float.
        const auto defaultWeights = std::bit_cast<float>(0x0d050d05);
        std::vector<float> values(m_ticks.size());
        for (std::size_t key = 0; key < values.size(); ++key)
            values[key] = float(lines.values[key * lines.width + component]);
        const Id id = idOf(Kind::Curve, m_animation, m_objectCount++);
        m_out.object("AnimationCurve", id, "", "AnimCurve", "", [&] {
            m_out.leaf("Default", {double(values[0])});
            m_out.leaf("KeyVer", {4008});
            m_out.leaf("KeyTime", {m_ticks});
            m_out.leaf("KeyValueFloat", {values});
            m_out.leaf("KeyAttrFlags", {std::array{linearInterpolation | autoTangents}});
            m_out.leaf("KeyAttrDataFloat", {std::array{0.0F, 0.0F, defaultWeights, 0.0F}});
            m_out.leaf("KeyAttrRefCount", {std::array{std::int32_t(values.size())}});
        });
        return id;
    }

    Section& m_out;
    const Layout& m_layout;
    int m_animation;
    std::int64_t m_objectCount;
    std::vector<std::int64_t> m_ticks; ///< Of the keys being written.
};

} // namespace

Take addTake(std::vector<Section>& sections, const Layout& layout, int animation, const std::string& name,
             const Progress& progress) {
    Section& out = sections.emplace_back();
    const Animation& clip = layout.scene.animations[animation];
    const std::int64_t ticks = ticksOf(clip.duration());
    out.object("AnimationStack", idOf(Kind::Stack, animation), name, "AnimStack", "", [&] {
        out.properties([&] {
            for (const auto& [propertyName, time] : {std::pair{"LocalStart", std::int64_t(0)},
                                                     {"LocalStop", ticks},
                                                     {"ReferenceStart", 0},
                                                     {"ReferenceStop", ticks}})
                out.property(propertyName, "KTime", "", {time});
        });
    });
    out.object("AnimationLayer", idOf(Kind::Layer, animation), name, "AnimLayer", "", [] {});
    out.connect(idOf(Kind::Layer, animation), idOf(Kind::Stack, animation));

    // Of two channels for one property, the later one holds.
    std::map<std::pair<int, Property>, const Channel*> channels;
    for (const Channel& channel : clip.channels)
        channels[{channel.node, channel.property}] = &channel;
    std::vector<std::pair<const Channel*, std::int64_t>> jobs;
    std::int64_t objects = 0;
    for (const auto& [target, channel] : channels) {
        jobs.emplace_back(channel, objects);
        // At most a curve and a curve node for each number of a key.
        objects += std::int64_t(2 * channel->values.size() / channel->times.size());
    }
    const std::size_t first = sections.size(), pieces = std::min<std::size_t>(jobs.size(), 16);
    sections.resize(first + pieces);
    forEachPiece(pieces, progress, [&](std::size_t piece) {
        for (std::size_t job = piece * jobs.size() / pieces; job < (piece + 1) * jobs.size() / pieces; ++job)
            CurveWriter(sections[first + piece], layout, animation, jobs[job].second).add(*jobs[job].first);
    });
    return {name, ticks};
}

} // namespace cgscene::fbxwriter
