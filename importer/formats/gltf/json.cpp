#include "json.h"

#include "formats/files.h"
#include "scene/hugepages.h"

#include <QJsonDocument>
#include <QString>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <climits>
#include <cmath>

namespace cgscene::gltf {

namespace dom = simdjson::dom;

static_assert(simdjson::SIMDJSON_PADDING <= readPadding);

struct JsonAccess {
    static Json wrap(dom::element element, std::string_view key) {
        Json json;
        json.m_element = std::bit_cast<decltype(json.m_element)>(element);
        json.m_key = key;
        return json;
    }
    static dom::element element(const Json& json) { return std::bit_cast<dom::element>(json.m_element); }
};

namespace {

[[noreturn]] void wrongType(const Json& json, std::string_view wanted) {
    fail(Code::Malformed, tr("\"{}\" must be {}.", json.key(), wanted));
}

template <class T>
T as(const Json& json, std::string_view wanted) {
    T value{};
    if (JsonAccess::element(json).get(value) != simdjson::SUCCESS)
        wrongType(json, wanted);
    return value;
}

/// Later versions of simdjson have a code of its own for a large integer.
template <class Error>
bool isAboutANumber(Error error) {
    if constexpr (requires { Error::BIGINT_ERROR; })
        return error == Error::NUMBER_ERROR || error == Error::BIGINT_ERROR;
    else
        return error == Error::NUMBER_ERROR;
}

} // namespace

Json Json::operator[](std::string_view key) const {
    dom::element member;
    if (!*this || as<dom::object>(*this, "an object").at_key(key).get(member) != simdjson::SUCCESS || member.is_null())
        return {};
    return JsonAccess::wrap(member, key);
}

void Json::find(std::span<const std::string_view> keys, std::span<Json> found) const {
    for (const dom::key_value_pair member : as<dom::object>(*this, "an object")) {
        const std::size_t slot = std::ranges::find(keys, member.key) - keys.begin();
        if (slot < keys.size() && !found[slot] && !member.value.is_null())
            found[slot] = JsonAccess::wrap(member.value, member.key);
    }
}

bool Json::isObject() const {
    return *this && JsonAccess::element(*this).is_object();
}

bool Json::isArray() const {
    return *this && JsonAccess::element(*this).is_array();
}

bool Json::isText() const {
    return *this && JsonAccess::element(*this).is_string();
}

std::vector<Json> Json::items() const {
    std::vector<Json> result;
    if (*this) {
        const auto array = as<dom::array>(*this, "an array");
        result.reserve(array.size());
        for (const dom::element item : array)
            result.push_back(JsonAccess::wrap(item, m_key));
    }
    return result;
}

std::vector<Json> Json::members() const {
    std::vector<Json> result;
    if (*this) {
        for (const dom::key_value_pair member : as<dom::object>(*this, "an object"))
            result.push_back(JsonAccess::wrap(member.value, member.key));
    }
    return result;
}

std::string_view Json::text(std::string_view otherwise) const {
    return *this ? as<std::string_view>(*this, "text") : otherwise;
}

bool Json::flag() const {
    return *this && as<bool>(*this, "true or false");
}

double Json::number(double otherwise) const {
    return *this ? as<double>(*this, "a number") : otherwise;
}

std::int64_t Json::size(std::int64_t otherwise) const {
    const double value = number(double(otherwise));
    if (*this && (value < 0 || value > 1e15 || value != std::floor(value)))
        wrongType(*this, "a whole number, not negative");
    return std::int64_t(value);
}

int Json::index() const {
    return int(std::min<std::int64_t>(size(-1), INT_MAX));
}

void Json::read(std::span<double> numbers) const {
    if (!*this)
        return;
    const auto array = as<dom::array>(*this, "an array");
    bool right = array.size() == numbers.size();
    auto number = numbers.begin();
    for (auto item = array.begin(); right && item != array.end(); ++item)
        right = (*item).get(*number++) == simdjson::SUCCESS;
    if (!right)
        wrongType(*this, tr("{} numbers", numbers.size()));
}

std::vector<float> Json::floats() const {
    std::vector<float> result;
    for (const Json& item : items())
        result.push_back(float(item.number(0)));
    return result;
}

std::string Json::serialized() const {
    return *this ? simdjson::minify(JsonAccess::element(*this)) : std::string();
}

JsonDocument parseJson(std::string_view text, bool padded) {
    const auto document = std::make_shared<dom::document>();
    dom::element root;
    const auto parse = [&](std::string_view json, bool copy) {
        dom::parser parser;
        if (parser.allocate(json.size()) == simdjson::SUCCESS && document->allocate(json.size()) == simdjson::SUCCESS) {
            adviseHugePages(parser.implementation->structural_indexes.get(), json.size() * sizeof(std::uint32_t));
            adviseHugePages(document->tape.get(), json.size() * sizeof(std::uint64_t));
            adviseHugePages(document->string_buf.get(), json.size());
        }
        return parser.parse_into_document(*document, json.data(), json.size(), copy).get(root);
    };
    simdjson::error_code error = parse(text, !padded);
    if (error == simdjson::MEMALLOC || error == simdjson::CAPACITY)
        fail(Code::TooLarge, tr("The JSON is too large to be read."));
    if (error != simdjson::SUCCESS) {
        // simdjson gives no place for an error, and refuses integers past 64 bits. Qt's slower parser does neither.
        QJsonParseError place;
        const QJsonDocument second =
            QJsonDocument::fromJson(QByteArray::fromRawData(text.data(), qsizetype(text.size())), &place);
        const std::string_view before = text.substr(0, std::size_t(place.offset));
        const int line = place.error ? 1 + int(std::ranges::count(before, '\n')) : 0;

        std::string_view last = before.substr(0, before.find_last_of("0123456789") + 1);
        last.remove_prefix(last.find_last_not_of("0123456789+-.eE") + 1);
        double ignored = 0;
        if (place.error == QJsonParseError::IllegalNumber &&
            std::from_chars(last.begin(), last.end(), ignored).ec == std::errc::result_out_of_range)
            fail(Code::OutOfRange, tr("The number {} is beyond double precision.", last), {}, line);
        if (place.error)
            fail(Code::Malformed,
                 tr("The JSON is broken at byte {}: {}.", place.offset, place.errorString().toStdString()), {}, line);
        if (isAboutANumber(error))
            error = parse(second.toJson(QJsonDocument::Compact).toStdString(), true);
    }
    if (error != simdjson::SUCCESS)
        fail(Code::Malformed, tr("The JSON is broken: {}", simdjson::error_message(error)));
    return {JsonAccess::wrap(root, "the document"), document};
}

} // namespace cgscene::gltf
