#include "plybody.h"

#include <QtEndian>

#include <algorithm>
#include <cmath>

namespace cgscene::ply {
namespace {

constexpr std::size_t runLength = 1 << 14;

class BinaryValues {
public:
    BinaryValues(const char* at, Encoding encoding) : m_at(at), m_bigEndian(encoding == Encoding::BigEndian) {}

    const char* startRecord() const { return m_at; }
    void endRecord() const {}
    std::size_t listLength(Type type, bool /*isNeeded*/) { return std::size_t(next(type)); }
    [[gnu::always_inline]] double next(Type type) {
        switch (type) {
        case Type::Int8:
            return take<std::int8_t>();
        case Type::UInt8:
            return take<std::uint8_t>();
        case Type::Int16:
            return take<std::int16_t>();
        case Type::UInt16:
            return take<std::uint16_t>();
        case Type::Int32:
            return take<std::int32_t>();
        case Type::UInt32:
            return take<std::uint32_t>();
        case Type::Int64:
            return take<qint64>();
        case Type::UInt64:
            return take<quint64>();
        case Type::Float32:
            return take<float>();
        case Type::Float64:
            break;
        }
        return take<double>();
    }

private:
    template <class T>
    double take() {
        const char* at = std::exchange(m_at, m_at + sizeof(T));
        return double(m_bigEndian ? qFromBigEndian<T>(at) : qFromLittleEndian<T>(at));
    }

    const char* m_at;
    bool m_bigEndian;
};

class TextValues {
public:
    TextValues(const TextFile& file, const char* at) : scanner({at, file.text().end()}), m_file(file) {}

    const char* startRecord() {
        scanner.findWord();
        return scanner.place();
    }
    void endRecord() {
        if (scanner.lineGoesOn())
            unlikeHeader = earlier(unlikeHeader, scanner.place());
        scanner.nextLine();
    }
    std::size_t listLength(Type type, bool isNeeded) {
        const char* place = scanner.place();
        if (!isNeeded && !scanner.lineGoesOn() && !scanner.atEnd()) {
            unlikeHeader = earlier(unlikeHeader, place);
            return 0;
        }
        const double length = next(type);
        if (!(length >= 0 && length < 1e9) || length != std::floor(length))
            m_file.failExpecting(Code::BadNumber, place, tr("the length of a list"));
        return std::size_t(length);
    }
    double next(Type /*type*/) {
        const std::optional<double> value = scanner.number();
        if (!value)
            m_file.failExpecting(Code::BadNumber, scanner.place(), tr("a number"));
        return *value;
    }

    Scanner scanner;
    const char* unlikeHeader = nullptr;

private:
    const TextFile& m_file;
};

template <class Values>
void readRecords(Values& values, const Element& element, const Run& run,
                 const std::function<void(const Record&)>& visit) {
    Record record;
    std::vector<double> unusedList;
    for (record.index = run.first; record.index < run.first + run.count; ++record.index) {
        record.place = values.startRecord();
        for (const Property& property : element.properties) {
            if (!property.countType) {
                record.values[property.role] = values.next(property.type);
                continue;
            }
            auto& list = property.role == VertexList ? record.vertexList
                         : property.role == UvList   ? record.uvList
                                                     : unusedList;
            list.clear();
            for (std::size_t left = values.listLength(*property.countType, property.role != Unused); left > 0; --left)
                list.push_back(values.next(property.type));
        }
        values.endRecord();
        visit(record);
    }
}

void keepEarlier(std::atomic<const char*>& kept, const char* place) {
    for (const char* seen = kept; !kept.compare_exchange_weak(seen, earlier(seen, place));) {
    }
}

} // namespace

Body::Body(const ReadContext& context, const Bytes& bytes, const Header& header)
    : m_context(context), m_header(header) {
    m_data = (header.encoding == Encoding::Text ? m_file.emplace(bytes).text() : viewOf(bytes)).substr(header.size);
    const char* at = m_data.data();
    for (const Element& element : header.elements)
        at = findRuns(element, at);
    if (Scanner rest({at, m_data.end()}); rest.findWord()) {
        context.warn(Code::TrailingData,
                     tr("The file goes on after the records that its header lists; the rest was left out."), {},
                     m_file ? m_file->lineAt(rest.place()) : 0);
    }
}

const char* Body::findRuns(const Element& element, const char* at) {
    std::vector<Run>& runs = m_runs.emplace_back();
    const std::size_t count = element.properties.empty() ? 0 : element.count;
    const bool isFixed =
        !m_file && std::ranges::none_of(element.properties, [](const Property& p) { return p.countType.has_value(); });
    for (std::size_t index = 0; index < count; ++index) {
        const char* next = skipRecord(element, at);
        if (!next) {
            failAt(m_data.end(), Code::Truncated,
                   tr("The header promises {} {} records but the file ends after {}: it was cut short or damaged.",
                      count, quotedWord(element.name), index));
        }
        if (index % runLength == 0) {
            m_context.progress.throwIfCancelled();
            runs.push_back({index, std::min(runLength, count - index), at});
            // Records of one size need not be looked at.
            const std::size_t alike =
                isFixed ? std::min<std::size_t>(runs.back().count, (m_data.end() - at) / (next - at)) : 1;
            next = at + (next - at) * alike;
            index += alike - 1;
        }
        at = next;
    }
    return at;
}

/// Null if the data ends too soon.
const char* Body::skipRecord(const Element& element, const char* at) const {
    if (m_file) {
        Scanner scanner({at, m_data.end()});
        if (!scanner.findWord())
            return nullptr;
        scanner.nextLine();
        return scanner.place();
    }
    std::size_t offset = 0;
    const std::size_t available = m_data.end() - at;
    for (const Property& property : element.properties) {
        std::size_t length = 1;
        if (property.countType) {
            if (offset + sizeOf(*property.countType) > available)
                return nullptr;
            const double declared = BinaryValues(at + offset, m_header.encoding).next(*property.countType);
            if (!(declared >= 0 && declared <= double(available)))
                return nullptr;
            length = std::size_t(std::int64_t(declared));
            offset += sizeOf(*property.countType);
        }
        offset += length * sizeOf(property.type);
    }
    return offset <= available ? at + offset : nullptr;
}

void Body::read(const Element& element, const Run& run, const std::function<void(const Record&)>& visit) {
    if (!m_file) {
        BinaryValues values(run.start, m_header.encoding);
        readRecords(values, element, run, visit);
        return;
    }
    TextValues values(*m_file, run.start);
    readRecords(values, element, run, visit);
    keepEarlier(m_decimalComma, values.scanner.decimalComma());
    keepEarlier(m_unlikeHeader, values.unlikeHeader);
}

void Body::failAt(const char* place, Code code, std::string message) const {
    fail(code, std::move(message), {}, m_file ? m_file->lineAt(place) : 0);
}

void Body::reportLiberties() const {
    if (!m_file)
        return;
    m_file->warnOfDecimalComma(m_context, m_decimalComma);
    m_file->noteOpenEnd(m_context);
    if (m_unlikeHeader)
        m_context.warn(Code::IgnoredData,
                       tr("Lines hold other values than the header lists: extra ones were left out, and missing lists "
                          "taken as empty."),
                       {}, m_file->lineAt(m_unlikeHeader));
}

} // namespace cgscene::ply
