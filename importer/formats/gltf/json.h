#pragma once

#include "scene/array.h"
#include "scene/diagnostic.h"

#include <array>

namespace cgscene::gltf {

/// A value of a parsed document, or the absence of one, which reads as the default that the caller gives. A value of
/// the wrong type throws `malformed` and names its key. This keeps simdjson's large header in one file.
class Json {
public:
    explicit operator bool() const { return m_element[0] != 0; }
    Json operator[](std::string_view key) const;
    /// Several members in one pass.
    template <class... Keys>
    std::array<Json, sizeof...(Keys)> pick(const Keys&... keys) const {
        std::array<Json, sizeof...(Keys)> found;
        find(std::array{std::string_view(keys)...}, found);
        return found;
    }
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

    bool isObject() const;
    bool isArray() const;
    bool isText() const;
    std::vector<Json> items() const;
    /// Each has its `key()`.
    std::vector<Json> members() const;
    std::string_view key() const { return m_key; }

    std::string_view text(std::string_view otherwise = {}) const;
    bool flag() const;
    double number(double otherwise) const;
    /// A whole number that is not negative.
    std::int64_t size(std::int64_t otherwise = 0) const;
    /// A reference to an element of some array; -1 if absent.
    int index() const;
    /// An array of exactly that many numbers.
    void read(std::span<double> numbers) const;
    template <class GlmVector>
    GlmVector vector(GlmVector otherwise) const {
        std::array<double, GlmVector::length()> numbers{};
        read(numbers);
        for (int i = 0; *this && i < GlmVector::length(); ++i)
            otherwise[i] = typename GlmVector::value_type(numbers[i]);
        return otherwise;
    }
    std::vector<float> floats() const;
    /// Empty if absent.
    std::string serialized() const;

private:
    friend struct JsonAccess;

    void find(std::span<const std::string_view> keys, std::span<Json> found) const;

    std::array<std::uintptr_t, 2> m_element{};
    std::string_view m_key;
};

struct JsonDocument {
    Json root;
    std::shared_ptr<void> storage;
};

/// `padded` says that `readPadding` bytes past the text may be read. Throws a Failure with the line.
JsonDocument parseJson(std::string_view text, bool padded);

/// Runs `read`, and says in any error which element of the file it is about.
template <class Read>
auto within(std::string_view kind, int index, const Json& element, Read read) {
    try {
        return read();
    } catch (Failure& failure) {
        Diagnostic& fault = failure.diagnostics.front();
        const Json name = element.isObject() ? element["name"] : Json();
        if (fault.code != Code::Cancelled && !(fault.code == Code::BadMesh && name.isText()))
            fault.message = tr("In {}: {}", label(kind, index, name.isText() ? name.text() : ""), fault.message);
        throw;
    }
}

/// What `read` makes of each item of an array.
template <class Read>
auto readEach(std::string_view kind, const Json& array, Read read) {
    std::vector<decltype(read(array))> results;
    for (const Json& item : array.items())
        results.push_back(within(kind, int(results.size()), item, [&] { return read(item); }));
    return results;
}

/// The element that an index refers to. Throws `malformed` if there is none.
template <class T>
const T& referenced(const std::vector<T>& elements, int index, std::string_view kind) {
    if (index < 0 || index >= std::ssize(elements))
        fail(Code::Malformed, index < 0 ? tr("No {} is given.", kind) : tr("There is no {} {}.", kind, index));
    return elements[index];
}

} // namespace cgscene::gltf
