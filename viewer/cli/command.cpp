#include "command.h"

#include "scene/text.h"

#include <QCommandLineParser>

#include <algorithm>
#include <cmath>

namespace cgscene::cli {

Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

void Given::refuse(const std::string& wanted) const {
    throw UsageError(tr("--{} needs {}, not \"{}\".", name, wanted, text));
}

std::vector<double> Given::numbers(std::size_t count, char separator) const {
    std::vector<double> result;
    bool right = true;
    for (const QByteArray& part : QByteArray::fromStdString(text).toLower().split(separator)) {
        bool isNumber = false;
        result.push_back(part.toDouble(&isNumber));
        right = right && isNumber && std::isfinite(result.back());
    }
    if (!right || result.size() != count)
        refuse(count == 1 ? tr("a number") : tr("{} numbers with \"{}\" between them", count, separator));
    return result;
}

double Given::number() const {
    return numbers(1).front();
}

double Given::positive() const {
    if (number() <= 0)
        refuse(tr("a number above 0"));
    return number();
}

int Given::whole(int least, int most) const {
    const double value = number();
    if (value != std::floor(value) || value < least || value > most)
        refuse(tr("a whole number from {} to {}", least, most));
    return int(value);
}

glm::dvec3 Given::vector() const {
    const std::vector<double> parts = numbers(3);
    return {parts[0], parts[1], parts[2]};
}

int Given::choice(const std::vector<std::string>& choices) const {
    const auto found = std::ranges::find(choices, lowerCase(text));
    if (found == choices.end())
        refuse(tr("one of {}", listed(choices, choices.size())));
    return int(found - choices.begin());
}

const Given* Arguments::find(std::string_view name) const {
    const auto found = std::ranges::find(options.rbegin(), options.rend(), name, &Given::name);
    return found == options.rend() ? nullptr : &*found;
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
    std::vector<std::string> result;
    for (const Given& given : options) {
        if (given.name == name)
            result.push_back(given.text);
    }
    return result;
}

const Given& Arguments::required(std::string_view name) const {
    if (!has(name))
        throw UsageError(tr("--{} is missing.", name));
    return *find(name);
}

Arguments parse(const Command& command, const std::vector<std::string>& words) {
    // As Latin-1, so that a file name's bytes pass through unchanged, whatever their encoding.
    const auto wrap = [](const std::string& text) { return QString::fromLatin1(text.c_str()); };
    const auto unwrap = [](const QString& text) { return text.toLatin1().toStdString(); };
    QCommandLineParser parser;
    for (const Option& option : command.options)
        parser.addOption(
            {wrap(option.name + " " + option.letter).split(' ', Qt::SkipEmptyParts), {}, wrap(option.value)});
    QStringList list{"cgscene"};
    std::ranges::transform(words, std::back_inserter(list), wrap);
    if (!parser.parse(list))
        throw UsageError(unwrap(parser.errorText()));

    Arguments arguments;
    std::ranges::transform(parser.positionalArguments(), std::back_inserter(arguments.files), unwrap);
    for (const QString& typed : parser.optionNames()) {
        const Option& option = *std::ranges::find_if(
            command.options, [&](const Option& o) { return wrap(o.name) == typed || wrap(o.letter) == typed; });
        const auto earlier = std::ranges::count(arguments.options, option.name, &Given::name);
        arguments.options.push_back(
            {option.name, option.value.empty() ? "" : unwrap(parser.values(typed).value(earlier))});
    }
    if (arguments.files.size() < command.leastFiles)
        throw UsageError(tr("An argument is missing."));
    if (arguments.files.size() > command.mostFiles)
        throw UsageError(tr("\"{}\" is one argument too many.", arguments.files[command.mostFiles]));
    return arguments;
}

} // namespace cgscene::cli
