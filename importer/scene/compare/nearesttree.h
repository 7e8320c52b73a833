#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace cgscene {

/// A hierarchy of boxes in N dimensions that finds the nearest item. Items can be taken out as they are used up, so
/// pairing two sets stays quick even when all their items coincide.
template <int N>
class NearestTree {
public:
    using Point = std::array<double, N>;
    struct Item {
        Point min;
        Point max;
        int id;
    };
    struct Found {
        int slot = -1; ///< -1 if nothing was near enough.
        double distance = 0;
    };

    explicit NearestTree(std::vector<Item> items) : m_items(std::move(items)), m_taken(m_items.size()) {
        m_branches.resize(m_items.size() / 2 + 2);
        std::vector<Range> pending{whole()};
        while (!pending.empty()) {
            const Range range = pending.back();
            pending.pop_back();
            if (split(range))
                pending.insert(pending.end(), {range.left(), range.right()});
        }
    }

    int id(int slot) const { return m_items[slot].id; }

    /// `distance(item)` is never less than the distance to the item's box. The search ends early at `enough`.
    template <class Distance>
    Found nearest(const Point& point, double radius, double enough, const Distance& distance) const {
        Found best{-1, std::nextafter(radius, std::numeric_limits<double>::infinity())};
        std::array<Range, 64> pending;
        int depth = 0;
        for (pending[depth++] = whole(); depth > 0;) {
            const Range range = pending[--depth];
            if (gap(range, point) >= best.distance)
                continue;
            if (!range.isLeaf()) {
                const bool leftFirst = gap(range.left(), point) <= gap(range.right(), point);
                pending[depth++] = leftFirst ? range.right() : range.left();
                pending[depth++] = leftFirst ? range.left() : range.right();
                continue;
            }
            for (int slot = range.begin; slot < range.end; ++slot) {
                if (m_taken[slot] || gap(m_items[slot], point) >= best.distance)
                    continue;
                if (const double found = distance(m_items[slot]); found < best.distance)
                    best = {slot, found};
            }
            if (best.slot >= 0 && best.distance <= enough)
                break;
        }
        return best;
    }

    void take(int slot) {
        m_taken[slot] = true;
        Range range = whole();
        for (; !range.isLeaf(); range = slot < range.middle() ? range.left() : range.right())
            --m_branches[range.branch].id;
        --m_branches[range.branch].id;
    }

    static double gap(const Item& box, const Point& point) {
        double sum = 0;
        for (int axis = 0; axis < N; ++axis) {
            const double outside = std::max({box.min[axis] - point[axis], point[axis] - box.max[axis], 0.0});
            sum += outside * outside;
        }
        return std::sqrt(sum);
    }

private:
    struct Range {
        int branch;
        int begin;
        int end;

        bool isLeaf() const { return end - begin <= 8; }
        int middle() const { return begin + (end - begin) / 2; }
        Range left() const { return {2 * branch, begin, middle()}; }
        Range right() const { return {2 * branch + 1, middle(), end}; }
    };

    Range whole() const { return {1, 0, int(m_items.size())}; }

    double gap(const Range& range, const Point& point) const {
        const Item& box = m_branches[range.branch];
        return box.id == 0 ? std::numeric_limits<double>::infinity() : gap(box, point);
    }

    bool split(const Range& range) {
        if (range.begin == range.end)
            return false;
        Item box = m_items[range.begin];
        for (int slot = range.begin + 1; slot < range.end; ++slot) {
            for (int axis = 0; axis < N; ++axis) {
                box.min[axis] = std::min(box.min[axis], m_items[slot].min[axis]);
                box.max[axis] = std::max(box.max[axis], m_items[slot].max[axis]);
            }
        }
        box.id = range.end - range.begin;
        m_branches[range.branch] = box;
        if (range.isLeaf())
            return false;
        int widest = 0;
        for (int axis = 1; axis < N; ++axis)
            widest = box.max[axis] - box.min[axis] > box.max[widest] - box.min[widest] ? axis : widest;
        std::nth_element(m_items.begin() + range.begin, m_items.begin() + range.middle(), m_items.begin() + range.end,
                         [widest](const Item& a, const Item& b) {
                             return a.min[widest] + a.max[widest] < b.min[widest] + b.max[widest];
                         });
        return true;
    }

    std::vector<Item> m_items;
    std::vector<bool> m_taken;
    std::vector<Item> m_branches; ///< In heap order. Their `id` counts the items that are left below.
};

} // namespace cgscene
