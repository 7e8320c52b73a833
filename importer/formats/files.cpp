#include "files.h"

#include "scene/capacity.h"
#include "scene/diagnostic.h"
#include "scene/parallel.h"

#include <QCoreApplication>
#include <QFile>
#include <QStringDecoder>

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
        QFile file(path);
        if (!file.open(QFile::ReadOnly | QFile::Unbuffered))
            fail(Code::MissingFile, tr("Cannot read {}: {}.", path.string(), file.errorString().toStdString()));
        if (!file.seek(begin) || file.read(content.data() + begin, end - begin) != end - begin)
            fail(Code::Malformed, tr("{} could not be read to its end. Is it still being saved?", path.string()));
    });
    return padded(std::move(content), size);
}

void replaceFile(const Path& path, std::string_view content) {
    const Path partial = path.string() + fmt::format(".{}.partial", QCoreApplication::applicationPid());
    QFile file(partial);
    std::error_code error;
    const bool written = file.open(QFile::WriteOnly | QFile::NewOnly) &&
                         file.write(content.data(), std::ssize(content)) == std::ssize(content) && file.flush();
    if (written)
        std::filesystem::rename(partial, path, error);
    if (written && !error)
        return;
    const std::string why = written ? error.message() : file.errorString().toStdString();
    if (file.isOpen())
        file.remove();
    fail(Code::WriteFailed, tr("Cannot write {}: {}.", path.string(), why));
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
