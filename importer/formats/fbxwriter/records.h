#pragma once

#include "formats/flat/output.h"

#include <variant>

namespace cgscene::fbxwriter {

struct Raw {
    std::string_view bytes;
};

using Value =
    std::variant<bool, std::int32_t, std::int64_t, double, std::string_view, Raw, std::span<const std::int32_t>,
                 std::span<const std::int64_t>, std::span<const float>, std::span<const double>>;
using Values = std::initializer_list<Value>;

/// A stretch of the tree of records that a binary FBX file is. Stretches can be made on different cores.
class Records {
public:
    void leaf(std::string_view name, Values values = {});
    /// `children` adds the records inside it.
    template <class Children>
    void nest(std::string_view name, Values values, const Children& children) {
        const std::size_t start = open(name, values);
        children();
        m_out << endMark;
        close(start);
    }
    /// An entry of a `Properties70` record. `flags` has "A" if it can be animated and "U" if a user made it.
    void property(std::string_view name, std::string_view type, std::string_view flags, Values values);
    void property(std::string_view name, std::string_view type, std::string_view flags, const glm::dvec3& v) {
        property(name, type, flags, {v.x, v.y, v.z});
    }

    /// Starts a record whose children are in the `childBytes` after this stretch, an `endMark` included.
    void openAround(std::string_view name, std::size_t childBytes);

    std::size_t size() const { return m_out.size(); }
    /// The bytes for this place in the file. Nothing may be added afterwards.
    std::string_view placedAt(std::size_t offset);

    /// Ends a list of records.
    static constexpr std::string_view endMark{"\0\0\0\0\0\0\0\0\0\0\0\0\0", 13};

private:
    std::size_t open(std::string_view name, Values values, Values more = {});
    void close(std::size_t start, std::size_t bytesToCome = 0);

    Output m_out;
    std::vector<std::size_t> m_starts; ///< Each record starts with the place of its end.
};

} // namespace cgscene::fbxwriter
