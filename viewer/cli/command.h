#pragma once

#include <glm/vec3.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cgscene::cli {

enum Status { Success = 0, Rejected = 1, WrongUsage = 2 };

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Option {
    std::string name;  ///< Without the dashes.
    std::string value; ///< What the help calls its value; empty for a switch.
    std::string help;
    std::string letter;
};
using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);

/// One option as it was typed. Reading it as something that it is not throws a UsageError.
struct Given {
    std::string name;
    std::string text;

    [[noreturn]] void refuse(const std::string& wanted) const;
    std::vector<double> numbers(std::size_t count, char separator = ',') const;
    double number() const;
    double positive() const;
    int whole(int least, int most) const;
    glm::dvec3 vector() const;
    /// The position of the value among the choices.
    int choice(const std::vector<std::string>& choices) const;
};

struct Arguments {
    std::vector<std::string> files;
    std::vector<Given> options; ///< In the order typed.

    /// The last one of that name, or null.
    const Given* find(std::string_view name) const;
    bool has(std::string_view name) const { return find(name) != nullptr; }
    std::vector<std::string> texts(std::string_view name) const;
    /// Throws a UsageError if it is absent.
    const Given& required(std::string_view name) const;
};

struct Command {
    std::string name;
    std::string usage; ///< What follows the name.
    std::string summary;
    std::size_t leastFiles = 0;
    std::size_t mostFiles = 0;
    Options options;
    Status (*run)(const Arguments&) = nullptr;
};

/// Throws a UsageError.
Arguments parse(const Command& command, const std::vector<std::string>& words);

Command viewCommand();
Command checkCommand();
Command infoCommand();
Command renderCommand();
Command convertCommand();
Command formatsCommand();
Command diffCommand();
Command batchCommand();

} // namespace cgscene::cli
