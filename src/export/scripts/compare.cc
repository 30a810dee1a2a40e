// Compares an output with the answer as gradebench does: compare INPUT ANSWER < OUTPUT.
// It exits with 42 if they agree, and with 43 if not.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

enum Spacing { Tokens, Breaks, Lines, HydroLines, WholeLines, Exact, Ending };

// A negative tolerance means that numbers are compared as text.
const struct { Spacing spacing; bool ignore_case; double absolute, relative; } rule = {/* settings */};
const std::string SPACES = " \t\r\v\f\n";

bool is_space(char letter) { return letter == ' ' || ('\t' <= letter && letter <= '\r'); }

// What counts of a run of whitespace, which may be the first or the last of its file.
std::string tidy_gap(const std::string &gap, bool is_first, bool is_last) {
    if (rule.spacing == Exact) return gap;
    std::string kept;
    if (rule.spacing == WholeLines) {
        std::remove_copy(gap.begin(), gap.end(), std::back_inserter(kept), '\r');
        const bool is_unended = is_last && (kept.empty() ? !is_first : kept.back() != '\n');
        return is_unended ? kept + '\n' : kept.empty() && !is_first ? "\r" : kept;
    }
    const bool keeps_indent = rule.spacing == Lines || rule.spacing == HydroLines;
    if (is_last && rule.spacing != HydroLines) return "";
    // Hydro keeps the last lines up to one that holds a blank.
    const size_t end = is_last ? gap.find_last_not_of("\r\n") + 1 : gap.size();
    if (rule.spacing == Breaks || keeps_indent)
        for (size_t at = 0; at < end; at++)
            if (gap[at] == '\r' || (gap[at] == '\n' && (at == 0 || gap[at - 1] != '\r'))) kept += '\n';
    if (is_last) return is_first && end > 0 ? kept + '\n' : kept;
    if (keeps_indent) return kept + gap.substr(gap.find_last_of("\r\n") + 1);
    return kept.empty() && !is_first ? " " : kept;
}

std::string tidy(std::istream &file) {
    std::string text, gap;
    for (std::istreambuf_iterator<char> next(file), end; next != end; ++next) {
        const char letter = *next;
        if (is_space(letter)) {
            gap += letter;
            continue;
        }
        if (!gap.empty()) text += tidy_gap(gap, text.empty(), false);
        gap.clear();
        text += rule.ignore_case && 'A' <= letter && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
    }
    text += tidy_gap(gap, text.empty(), true);
    return text;
}

// Takes the last token, or the last whitespace character, off the text.
std::string take_last(std::string &text) {
    const std::string last = text.substr(std::min(text.find_last_of(SPACES) + 1, text.size() - 1));
    text.erase(text.size() - last.size());
    return last;
}

bool is_number(const std::string &token, double &value) {
    char *end;
    value = std::strtod(token.c_str(), &end);
    return token.find_first_not_of("0123456789+-.eE") == std::string::npos && end != token.c_str() && !*end &&
           std::isfinite(value);
}

bool agree(const std::string &expected, const std::string &actual) {
    double wanted, given;
    return expected == actual || (rule.absolute >= 0 && is_number(expected, wanted) && is_number(actual, given) &&
                                  std::fabs(given - wanted) <= std::max(rule.absolute, rule.relative * std::fabs(wanted)));
}

// A prompt that ends in one of these needs no space before the value.
bool agree_after_prompt(const std::string &expected, const std::string &actual) {
    for (size_t cut = 1; cut < std::min<size_t>(actual.size(), 256); cut++)
        for (const std::string end : {":", "=", ">", "?", "：", "？"})
            if (cut >= end.size() && actual.compare(cut - end.size(), end.size(), end) == 0 &&
                agree(expected, actual.substr(cut)))
                return true;
    return false;
}

int main(int count, char **arguments) {
    std::ios::sync_with_stdio(false);
    std::ifstream file(count > 2 ? arguments[2] : "", std::ios::binary);
    if (!file) return 1;
    std::string answer = tidy(file), output = tidy(std::cin);
    while (!answer.empty() && !output.empty()) {
        const std::string expected = take_last(answer), actual = take_last(output);
        const bool may_follow_prompt = rule.spacing == Ending && answer.empty();
        if (!agree(expected, actual) && !(may_follow_prompt && agree_after_prompt(expected, actual))) return 43;
    }
    return answer.empty() && (output.empty() || rule.spacing == Ending) ? 42 : 43;
}
