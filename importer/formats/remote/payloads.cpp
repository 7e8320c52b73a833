#include "payloads.h"

#include "connection.h"

#include <algorithm>
#include <cstring>

namespace cgscene {
namespace {

template <class T>
void put(std::string& content, const T& value) {
    content.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void putText(std::string& content, std::string_view text) {
    put(content, text.size());
    content += text;
}

std::string_view takeBytes(std::string_view& content, std::size_t size) {
    if (size > content.size())
        throw ConnectionLost();
    const std::string_view bytes = content.substr(0, size);
    content.remove_prefix(size);
    return bytes;
}

template <class T>
T take(std::string_view& content) {
    T value;
    std::memcpy(&value, takeBytes(content, sizeof value).data(), sizeof value);
    return value;
}

std::string takeText(std::string_view& content) {
    const auto size = take<std::size_t>(content);
    return std::string(takeBytes(content, size));
}

template <class Enum>
Enum takeEnum(std::string_view& content, Enum last) {
    const int value = take<int>(content);
    if (value < 0 || value > int(last))
        throw ConnectionLost();
    return Enum(value);
}

} // namespace

std::string encodeShare(double share) {
    std::string content;
    put(content, share);
    return content;
}

double decodeShare(std::string_view content) {
    const auto share = take<double>(content);
    return share > 0 ? std::min(share, 1.0) : 0;
}

std::string encodeDiagnostics(const Diagnostics& diagnostics) {
    std::string content;
    for (const Diagnostic& diagnostic : diagnostics) {
        put(content, diagnostic.code);
        put(content, diagnostic.severity);
        put(content, diagnostic.line);
        putText(content, diagnostic.message);
        put(content, diagnostic.nodes.size());
        for (int node : diagnostic.nodes)
            put(content, node);
    }
    return content;
}

Diagnostics decodeDiagnostics(std::string_view content) {
    Diagnostics diagnostics;
    while (!content.empty()) {
        Diagnostic& diagnostic = diagnostics.emplace_back();
        diagnostic.code = take<Code>(content);
        if (codeName(diagnostic.code).empty())
            throw ConnectionLost();
        diagnostic.severity = takeEnum(content, Severity::Info);
        diagnostic.line = take<int>(content);
        diagnostic.message = validUtf8(takeText(content));
        for (auto count = take<std::size_t>(content); count > 0; --count)
            diagnostic.nodes.push_back(take<int>(content));
    }
    return diagnostics;
}

std::string encodeLooseMaps(const std::vector<LooseMap>& maps) {
    std::string content;
    std::map<const char*, std::size_t> sent; // Many materials may share one embedded image.
    for (const LooseMap& map : maps) {
        put(content, map.material);
        put(content, map.kind);
        put(content, map.uvSet);
        put(content, map.offset);
        put(content, map.scale);
        putText(content, map.image.name);
        putText(content, map.image.path);
        const auto [entry, isNew] = sent.try_emplace(map.image.encoded.data(), sent.size());
        put(content, entry->second);
        if (isNew)
            putText(content, viewOf(map.image.encoded));
    }
    return content;
}

std::vector<LooseMap> decodeLooseMaps(std::string_view content) {
    std::vector<LooseMap> maps;
    std::vector<Bytes> images;
    while (!content.empty()) {
        LooseMap& map = maps.emplace_back();
        map.material = take<int>(content);
        map.kind = takeEnum(content, LooseMap::Kind::Opacity);
        map.uvSet = take<int>(content);
        map.offset = take<glm::vec2>(content);
        map.scale = take<glm::vec2>(content);
        map.image.name = validUtf8(takeText(content));
        map.image.path = takeText(content);
        const auto image = take<std::size_t>(content);
        if (image > images.size())
            throw ConnectionLost();
        if (image == images.size())
            images.push_back(toBytes(takeText(content)));
        map.image.encoded = images[image];
    }
    return maps;
}

} // namespace cgscene
