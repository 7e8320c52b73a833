#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>

namespace cgscene {

/// Builds compact JSON text in order, placing the commas. Numbers get the shortest digits that read back the same.
class JsonWriter {
public:
    JsonWriter& beginObject() { return raw("{"); }
    JsonWriter& endObject() { return put('}'); }
    JsonWriter& beginArray() { return raw("["); }
    JsonWriter& endArray() { return put(']'); }
    JsonWriter& key(std::string_view name) { return value(name).put(':'); }

    /// Text that is JSON already.
    JsonWriter& raw(std::string_view json);
    /// Bytes that are not UTF-8 are replaced.
    JsonWriter& value(std::string_view text);
    JsonWriter& value(const std::string& text) { return value(std::string_view(text)); }
    JsonWriter& value(const char* text) { return value(std::string_view(text)); }
    JsonWriter& value(bool flag) { return raw(flag ? "true" : "false"); }
    /// NaN and infinity, which JSON lacks, are written as 0.
    JsonWriter& value(double number);
    JsonWriter& value(float number);
    JsonWriter& value(std::integral auto number) { return raw(std::to_string(number)); }
    template <class Range>
    requires requires(Range range) { range.begin(); }
    JsonWriter& value(const Range& items) {
        beginArray();
        for (const auto& item : items)
            value(item);
        return endArray();
    }
    template <class GlmVector>
    requires requires { GlmVector::length(); }
    JsonWriter& value(const GlmVector& vector) { return value(std::span(&vector[0], GlmVector::length())); }

    JsonWriter& field(std::string_view name, const auto& content) { return key(name).value(content); }
    /// Left out if it has its default value.
    template <class T>
    JsonWriter& field(std::string_view name, const T& content, const std::type_identity_t<T>& byDefault) {
        return content == byDefault ? *this : field(name, content);
    }

    const std::string& text() const { return m_text; }
    std::string take() { return std::move(m_text); }

private:
    JsonWriter& put(char c) {
        m_text += c;
        return *this;
    }

    std::string m_text;
};

} // namespace cgscene
