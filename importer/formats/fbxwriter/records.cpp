#include "records.h"

namespace cgscene::fbxwriter {
namespace {

struct ValueWriter {
    void operator()(bool value) const { (out << 'C').binary(std::uint8_t(value)); }
    void operator()(std::int32_t value) const { (out << 'I').binary(value); }
    void operator()(std::int64_t value) const { (out << 'L').binary(value); }
    void operator()(double value) const { (out << 'D').binary(value); }
    void operator()(std::string_view text) const { (out << 'S').binary(std::uint32_t(text.size())) << text; }
    void operator()(Raw raw) const { (out << 'R').binary(std::uint32_t(raw.bytes.size())) << raw.bytes; }
    template <class T>
    void operator()(std::span<const T> values) const {
        constexpr std::uint32_t uncompressed = 0;
        out << (std::is_integral_v<T> ? "il" : "fd")[sizeof(T) / 8];
        out.binary(std::uint32_t(values.size())).binary(uncompressed).binary(std::uint32_t(values.size_bytes()));
        out << std::string_view(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    }

    Output& out;
};

/// The second name of a property's type, where the FBX SDK writes one.
std::string_view subtypeOf(std::string_view type) {
    return type == "int"        ? "Integer"
           : type == "double"   ? "Number"
           : type == "Vector3D" ? "Vector"
           : type == "ColorRGB" ? "Color"
           : type == "KTime"    ? "Time"
                                : "";
}

} // namespace

std::size_t Records::open(std::string_view name, Values values, Values more) {
    const std::size_t start = m_starts.emplace_back(m_out.size());
    m_out.binary(std::array<std::uint32_t, 3>{0, std::uint32_t(values.size() + more.size()), 0})
            .binary(std::uint8_t(name.size()))
        << name;
    const std::size_t firstValue = m_out.size();
    for (const Values list : {values, more}) {
        for (const Value& value : list)
            std::visit(ValueWriter{m_out}, value);
    }
    m_out.patch(start + 8, std::uint32_t(m_out.size() - firstValue));
    return start;
}

void Records::close(std::size_t start, std::size_t bytesToCome) {
    // For now its length, which is the same wherever the record ends up.
    m_out.patch(start, std::uint32_t(m_out.size() + bytesToCome - start));
}

void Records::leaf(std::string_view name, Values values) {
    close(open(name, values));
}

void Records::property(std::string_view name, std::string_view type, std::string_view flags, Values values) {
    close(open("P", {name, type, subtypeOf(type), flags}, values));
}

void Records::openAround(std::string_view name, std::size_t childBytes) {
    close(open(name, {}), childBytes);
}

std::string_view Records::placedAt(std::size_t offset) {
    for (const std::size_t start : m_starts) {
        std::uint32_t length = 0;
        std::memcpy(&length, &m_out.view()[start], sizeof(length));
        m_out.patch(start, std::uint32_t(offset + start + length));
    }
    return m_out.view();
}

} // namespace cgscene::fbxwriter
