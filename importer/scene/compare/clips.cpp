#include "clips.h"

#include "scene/parallel.h"

#include <algorithm>

namespace cgscene::comparison {
namespace {

using Clips = std::span<const Animation>;
/// The nodes of the second scene that move in another way, in their order.
using Drifts = std::vector<std::pair<int, Drift>>;

/// The time of the first key.
double startOf(Clips clips) {
    double start = std::numeric_limits<double>::infinity();
    for (const Animation& clip : clips) {
        for (const Channel& channel : clip.channels)
            start = std::min<double>(start, channel.times[0]);
    }
    return start;
}

/// Writers name a clip that has no name, and number those whose names are equal.
bool sameName(std::string_view a, std::string_view b) {
    const auto isNumbered = [](std::string_view name, std::string_view stem) {
        return name.starts_with(stem) && name.rfind('.') == stem.size() &&
               name.find_first_not_of("0123456789", stem.size() + 1) == std::string_view::npos;
    };
    return a == b || a.empty() || b.empty() || isNumbered(a, b) || isNumbered(b, a);
}

std::string describe(const Drift& drift) {
    return drift.distance > 0 ? tr("it is {} away at {:.3g} s", lengthText(drift.distance), drift.time)
           : drift.axes > 0   ? tr("it is turned or scaled otherwise at {:.3g} s", drift.time)
                              : tr("a morph weight is off by {:.2g} at {:.3g} s", drift.weight, drift.time);
}

class ClipLister {
public:
    ClipLister(const Pairing& pairing, const CompareOptions& options)
        : m_pairing(pairing), m_foreign(options.foreignExports), m_before(*pairing.before.scene().animations),
          m_after(*pairing.after.scene().animations), m_partners(m_after.size(), -1), m_taken(m_before.size()) {}

    std::vector<Difference> run() {
        // Blender writes a clip for each action to glTF, and one for the whole scene to FBX.
        if (m_foreign && std::min(m_before.size(), m_after.size()) == 1 && m_before.size() != m_after.size() &&
            driftsOf(m_before, m_after).empty())
            return {};
        pairByName();
        pairTheRest();
        for (int clip = 0; clip < std::ssize(m_before); ++clip) {
            if (!m_taken[clip] && counts(m_before.subspan(clip, 1), {}))
                add(tr("{} was removed.", labelOf(m_before, clip)));
        }
        for (int clip = 0; clip < std::ssize(m_after); ++clip) {
            if (m_partners[clip] >= 0)
                listPair(m_partners[clip], clip);
            else if (counts({}, m_after.subspan(clip, 1)))
                add(tr("{} was added.", labelOf(m_after, clip)));
        }
        return std::move(m_differences);
    }

private:
    static std::string labelOf(Clips clips, int clip) {
        return clips[clip].name.empty() ? tr("Clip {}", clip) : tr("The clip \"{}\"", clips[clip].name);
    }

    void add(std::string message) {
        m_differences.push_back({.kind = Difference::Kind::Animation, .message = std::move(message)});
    }

    /// Of a clip on one side only. Other programs add and drop those that hold the rest pose.
    bool counts(Clips before, Clips after) const {
        const auto places = [](const Channel& channel) { return channel.property != Channel::Property::Weights; };
        return (!m_foreign && std::ranges::any_of((before.empty() ? after : before)[0].channels, places)) ||
               !driftsOf(before, after).empty();
    }

    void link(int a, int b) {
        m_partners[b] = a;
        m_taken[a] = true;
    }

    void pairByName() {
        std::multimap<std::string_view, int> named;
        for (int clip = 0; clip < std::ssize(m_before); ++clip)
            named.emplace(m_before[clip].name, clip);
        for (int clip = 0; clip < std::ssize(m_after); ++clip) {
            const auto found = named.lower_bound(m_after[clip].name);
            if (found != named.end() && found->first == m_after[clip].name)
                link(named.extract(found).mapped(), clip);
        }
    }

    /// With one of the next few that are free, if it moves alike; else with the next, if the names allow it.
    void pairTheRest() {
        std::vector<int> free;
        for (int clip = 0; clip < std::ssize(m_before); ++clip) {
            if (!m_taken[clip])
                free.push_back(clip);
        }
        for (int clip = 0; clip < std::ssize(m_after) && !free.empty(); ++clip) {
            if (m_partners[clip] >= 0)
                continue;
            const std::span next = std::span(free).first(std::min<std::size_t>(free.size(), 32));
            auto found = std::ranges::find_if(next, [&](int other) { return driftsOf(other, clip).empty(); });
            if (found == next.end())
                found = std::ranges::find_if(
                    next, [&](int other) { return sameName(m_before[other].name, m_after[clip].name); });
            if (found == next.end())
                continue;
            link(*found, clip);
            free.erase(free.begin() + (found - next.begin()));
        }
    }

    void listPair(int a, int b) {
        if (!m_foreign && !sameName(m_before[a].name, m_after[b].name))
            add(tr("{} was renamed to \"{}\".", labelOf(m_before, a), m_after[b].name));
        const Drifts drifts = driftsOf(a, b);
        if (drifts.empty())
            return;
        const auto& [node, drift] = drifts.front();
        const Scene& scene = m_pairing.after.scene();
        std::string message =
            tr("{} moves {} in another way: {}.", labelOf(m_after, b), scene.nodeLabel(node), describe(drift));
        if (drifts.size() > 1)
            message +=
                tr(" It differs for {} too.", counted(std::ssize(drifts) - 1, tr("more node"), tr("more nodes")));
        m_differences.push_back({Difference::Kind::Animation, m_pairing.matching.beforeOf[node], node,
                                 scene.names[node], std::move(message), drift.distance});
    }

    Drifts driftsOf(int a, int b) const { return driftsOf(m_before.subspan(a, 1), m_after.subspan(b, 1)); }

    /// The clips of each side play together.
    Drifts driftsOf(Clips before, Clips after) const {
        Drifts drifts = driftsOf(before, after, 0);
        // An FBX take starts at 0, where Blender's other formats keep the time of its first frame.
        const double delay = startOf(before) - startOf(after);
        if (drifts.empty() || !m_foreign || delay == 0 || !std::isfinite(delay))
            return drifts;
        Drifts delayed = driftsOf(before, after, delay);
        return delayed.size() < drifts.size() ? delayed : drifts;
    }

    Drifts driftsOf(Clips before, Clips after, double delay) const {
        std::map<int, std::array<Track, 2>> tracks;
        for (const int side : {0, 1}) {
            for (const Animation& clip : side == 0 ? before : after) {
                for (const Channel& channel : clip.channels) {
                    const int node = side == 0 ? m_pairing.matching.afterOf[channel.node] : channel.node;
                    if (node >= 0 && m_pairing.matching.beforeOf[node] >= 0)
                        tracks[node][side][std::size_t(channel.property)] = &channel;
                }
            }
        }
        Drifts drifts;
        for (const auto& [node, pair] : tracks)
            drifts.emplace_back(node, Drift());
        parallelFor(drifts.size(), 4, [&](std::size_t begin, std::size_t end) {
            for (auto& [node, drift] : std::span(drifts).subspan(begin, end - begin))
                drift = compareTracks(m_pairing, node, tracks.at(node)[0], tracks.at(node)[1], delay);
        });
        std::erase_if(drifts, [](const auto& entry) { return !entry.second.any(); });
        return drifts;
    }

    const Pairing& m_pairing;
    bool m_foreign;
    Clips m_before;
    Clips m_after;
    std::vector<int> m_partners; ///< For each clip of the second scene.
    std::vector<bool> m_taken;   ///< For each clip of the first.
    std::vector<Difference> m_differences;
};

} // namespace

std::vector<Difference> compareClips(const Pairing& pairing, const CompareOptions& options) {
    return ClipLister(pairing, options).run();
}

} // namespace cgscene::comparison
