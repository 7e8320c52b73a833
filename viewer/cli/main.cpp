#include "command.h"
#include "terminal.h"

#include <QCoreApplication>

#include <algorithm>
#include <csignal>
#include <filesystem>

namespace cgscene::cli {
namespace {

std::vector<Command> commands() {
    return {viewCommand(),    checkCommand(), infoCommand(),  renderCommand(),
            convertCommand(), diffCommand(),  batchCommand(), formatsCommand()};
}

std::string usageLine(const Command& command) {
    return tr("Usage: cgscene {}{}{}", command.name, command.usage.empty() ? "" : " " + command.usage,
              command.options.empty() ? "" : tr(" [OPTIONS]"));
}

void printHelp(const std::vector<Command>& all) {
    printLine(tr("Usage: cgscene COMMAND [ARGUMENTS]\n\nImport, validate, preview and export 3D scenes.\n\nCommands:"));
    for (const Command& command : all)
        printLine(fmt::format("  {:<22}  {}", command.name + " " + command.usage, command.summary));
    printLine(
        tr("\n`cgscene COMMAND --help` lists a command's options; `cgscene --version` prints the version.\n"
           "The status is 0 for success, 1 for a rejected input, failed export or difference, 2 for wrong usage."));
}

void printHelp(const Command& command) {
    printLine(fmt::format("{}\n\n{}{}", usageLine(command), command.summary,
                          command.options.empty() ? "" : tr("\n\nOptions:")));
    for (const Option& option : command.options) {
        const std::string spelling = fmt::format("{}--{} {}", option.letter.empty() ? "" : "-" + option.letter + ", ",
                                                 option.name, option.value);
        printLine(fmt::format("  {:<25}  {}", spelling, option.help));
    }
}

Status run(const Command& command, const std::vector<std::string>& words) {
    const auto asksHelp = [](const std::string& word) { return word == "--help" || word == "-h"; };
    if (std::any_of(words.begin(), std::ranges::find(words, "--"), asksHelp)) {
        printHelp(command);
        return Success;
    }
    try {
        return command.run(parse(command, words));
    } catch (const UsageError& error) {
        printError(fmt::format("cgscene: {}\n{}", printable(error.what()), usageLine(command)));
        return WrongUsage;
    }
}

Status run(const std::vector<std::string>& words) {
    const std::vector<Command> all = commands();
    const std::string first = words.empty() ? "" : words.front();
    if (const auto command = std::ranges::find(all, first, &Command::name); command != all.end())
        return run(*command, {words.begin() + 1, words.end()});
    if (first == "--help" || first == "-h" || first == "help") {
        printHelp(all);
        return Success;
    }
    if (first == "--version") {
        printLine("cgscene " CGSCENE_VERSION);
        return Success;
    }
    if (std::error_code ignored; words.empty() || std::filesystem::exists(first, ignored))
        return run(viewCommand(), words);
    printError(
        tr("cgscene: \"{}\" is neither a command nor a file.\nUsage: cgscene COMMAND [ARGUMENTS]; see cgscene --help",
           printable(first)));
    return WrongUsage;
}

} // namespace
} // namespace cgscene::cli

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const QCoreApplication application(argc, argv);
    // A limit on file size is then an error to report, like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    return cgscene::cli::run(words);
}
