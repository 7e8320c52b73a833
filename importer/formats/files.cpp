#include "files.h"

#include "scene/capacity.h"
#include "scene/diagnostic.h"
#include "scene/parallel.h"

#include <QStringDecoder>

#include <algorithm>
#include <fstream>
#include <random>

namespace cgscene {
namespace {

Bytes padded(Buffer<char> content, std::size_t size) {
    content.resize(size);
    content.resize(size + readPadding, 0);
    return Bytes(std::move(content)).slice(0, size);
}

} // namespace

Bytes readFile(const Path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error)
        fail(Code::MissingFile, tr("Cannot read {}: {}.", path.string(), error.message()));
    if (size > capacity::fileBytes)
        fail(Code::TooLarge, tr("{} is larger than the limit of {} GiB.", path.string(), capacity::fileBytes >> 30));
    Buffer<char> content(size + readPadding);
    parallelFor(size, std::size_t(8) << 20, [&](qint64 begin, qint64 end) {
        std::ifstream file(path, std::ios::binary);
        if (!file)
            fail(Code::MissingFile, tr("Cannot read {}: {}.", path.string(), std::generic_category().message(errno)));
        if (!file.seekg(begin).read(content.data() + begin, end - begin))
            fail(Code::Malformed, tr("{} could not be read to its end. Is it still being saved?", path.string()));
    });
    return padded(std::move(content), size);
}

void replaceFile(const Path& path, std::string_view content) {
    if (std::error_code ignored; exists(path, ignored) && !is_regular_file(path, ignored))
        fail(Code::WriteFailed, tr("Cannot write {}: it is not a file.", path.string()));
    const Path partial = path.parent_path() / fmt::format(".cgscene-{:x}.partial", std::random_device()());
    std::ofstream file(partial, std::ios::binary);
    file.write(content.data(), std::ssize(content));
    file.close();
    if (file && std::rename(partial.c_str(), path.c_str()) == 0)
        return;
    const std::string why = std::generic_category().message(errno);
    std::remove(partial.c_str());
    fail(Code::WriteFailed, tr("Cannot write {}: {}.", path.string(), why));
}

bool isAmong(const Path& file, std::span<const Path> files) {
    std::error_code ignored;
    return exists(file, ignored) &&
           std::ranges::any_of(files, [&](const Path& other) { return equivalent(file, other, ignored); });
}

bool isUnder(const Path& path, const Path& folder) {
    return !folder.empty() &&
           std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::string caseFolded(const Path& name) {
    return QString::fromStdString(name.string()).normalized(QString::NormalizationForm_C).toCaseFolded().toStdString();
}

std::string extensionOf(const Path& path) {
    return lowerCase(path.extension().string()).erase(0, 1);
}

Bytes decodeText(const Bytes& bytes) {
    const auto encoding = QStringConverter::encodingForData(viewOf(bytes));
    if (!encoding)
        return bytes;
    if (*encoding == QStringConverter::Utf8)
        return bytes.slice(3, bytes.size() - 3);
    const QByteArray text = QString(QStringDecoder(*encoding)(QByteArrayView(viewOf(bytes)))).toUtf8();
    return padded({text.begin(), text.end()}, text.size());
}

std::string validUtf8(std::string_view text) {
    return QString::fromUtf8(text).toStdString();
}

} // namespace cgscene
