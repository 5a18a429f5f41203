#include "plugin/macros.hpp"

#include <algorithm>
#include <exception>
#include <span>

namespace halocline {
namespace {

constexpr std::size_t max_variant_count = 32;
constexpr std::size_t max_token_count = std::size_t{1} << 20;  // processed, in all variants together
constexpr int max_argument_depth = 64;

struct ExpansionFailure : std::exception {};

class MacroExpander {
 public:
  MacroExpander(const SymbolTable& symbol_table, std::size_t variant_index, std::size_t& token_count)
      : symbol_table_(symbol_table), remaining_index_(variant_index), token_count_(token_count) {}

  Tokens expand_text(const TokenizedText& text) {
    Tokens output;
    std::size_t position = 0;
    for (const PreprocessorLine& line : text.preprocessor) {
      if (line.keyword().is_any("elif else endif") && !branch_path_.empty()) branch_path_.pop_back();
      if (line.opens_conditional() || line.keyword().is_any("elif else")) branch_path_.push_back(&line);
      if (!line.keyword().is_any("define undef")) continue;
      expand_tokens(std::span(text.code).subspan(position, line.position - position), 0, output);
      position = line.position;
      update_definitions(line);
    }
    expand_tokens(std::span(text.code).subspan(position), 0, output);
    return output;
  }

  [[nodiscard]] std::size_t get_variant_count() const { return variant_count_; }

 private:
  using BranchPath = std::vector<const PreprocessorLine*>;  // the enclosing branches of #if, outermost first

  struct Candidate {
    const Definition* macro;
    BranchPath branch_path;
  };

  // #define and #undef replace the definitions of their own branch and of the branches nested in it.
  void update_definitions(const PreprocessorLine& line) {
    std::vector<Candidate>& candidates = candidates_[line.operand().text];
    std::erase_if(candidates, [&](const Candidate& candidate) {
      return std::ranges::mismatch(branch_path_, candidate.branch_path).in1 == branch_path_.end();
    });
    for (const Definition* macro : symbol_table_.find_definitions(line.operand().text)) {
      if (macro->name.begin == line.operand().begin) candidates.push_back({macro, branch_path_});
    }
  }

  // The variant index is a mixed-radix number with one digit per macro that has several candidates.
  const Definition* select_macro(const Token& token) {
    const auto entry = candidates_.find(token.text);
    if (entry == candidates_.end() || entry->second.empty() || active_.contains(token.text)) return nullptr;
    const std::size_t count = entry->second.size();
    if (count == 1) return entry->second.front().macro;
    const auto [choice, is_new] = choices_.emplace(token.text, remaining_index_ % count);
    if (is_new) {
      remaining_index_ /= count;
      variant_count_ = std::min(variant_count_ * count, max_variant_count + 1);
    }
    return entry->second[choice->second % count].macro;
  }

  void count_tokens(std::size_t count) {
    token_count_ += count;
    if (token_count_ > max_token_count) throw ExpansionFailure();
  }

  // `stack` holds the unread tokens in reverse. A comment token in it marks the end of that macro's expansion.
  bool has_token(Tokens& stack) {
    for (; !stack.empty() && stack.back().kind == Token::Kind::comment; stack.pop_back()) {
      active_.erase(stack.back().text);
    }
    return !stack.empty();
  }

  Token pop_token(Tokens& stack) {
    if (!has_token(stack)) throw ExpansionFailure();
    count_tokens(1);
    Token token = std::move(stack.back());
    stack.pop_back();
    return token;
  }

  // The last of `max_count` arguments takes any further ones, as __VA_ARGS__ does.
  std::vector<Tokens> pop_arguments(Tokens& stack, std::size_t max_count) {
    std::vector<Tokens> arguments(1);
    pop_token(stack);
    for (int depth = 0;;) {
      Token token = pop_token(stack);
      if (token.text == "(") ++depth;
      if (token.text == ")" && depth-- == 0) break;
      if (token.text == "," && depth == 0 && arguments.size() < max_count) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(token));
      }
    }
    arguments.resize(max_count);
    return arguments;
  }

  void expand_tokens(std::span<const Token> input, int depth, Tokens& output) {
    if (depth > max_argument_depth) throw ExpansionFailure();
    Tokens stack(input.rbegin(), input.rend());
    while (has_token(stack)) {
      Token token = pop_token(stack);
      const Definition* macro = select_macro(token);
      const bool is_call = has_token(stack) && stack.back().text == "(";
      if (is_call && token.is_any("_Pragma __attribute__")) {
        pop_arguments(stack, 1);
      } else if (macro == nullptr || (macro->is_function_like && !is_call)) {
        output.push_back(std::move(token));
      } else {
        std::vector<Tokens> arguments;
        if (macro->is_function_like) arguments = pop_arguments(stack, macro->parameters.size() / 2 + 1);
        const Tokens replacement = substitute_arguments(*macro, arguments, depth);
        active_.insert(token.text);
        token.kind = Token::Kind::comment;
        stack.push_back(std::move(token));
        stack.insert(stack.end(), replacement.rbegin(), replacement.rend());
      }
    }
  }

  Tokens substitute_arguments(const Definition& macro, const std::vector<Tokens>& arguments, int depth) {
    Tokens output;
    std::size_t operand_begin = 0;  // in `output`, of the left operand of ##
    for (std::size_t i = 0; i < macro.body.size(); ++i) {
      const Token& token = macro.body[i];
      if (token.text == "##") continue;
      const bool is_pasted = token_at(macro.body, i - 1).text == "##";
      const std::size_t begin = output.size();
      const auto parameter =
          std::ranges::find(macro.parameters, token.text == "__VA_ARGS__" ? "..." : token.text, &Token::text);
      if (!token.is_name() || parameter == macro.parameters.end()) {
        output.push_back(token);
      } else if (const Tokens& argument = arguments[(parameter - macro.parameters.begin()) / 2];
                 is_pasted || token_at(macro.body, i + 1).text == "##") {
        output.insert(output.end(), argument.begin(), argument.end());
      } else {
        expand_tokens(argument, depth + 1, output);
      }
      count_tokens(output.size() - begin);
      if (!is_pasted) operand_begin = begin;
      if (operand_begin < begin && begin < output.size() && output[begin - 1].text != ",") {
        count_tokens(output[begin - 1].text.size() + output[begin].text.size());
        output[begin - 1].text += output[begin].text;
        output.erase(output.begin() + static_cast<std::ptrdiff_t>(begin));
      }
    }
    return output;
  }

  const SymbolTable& symbol_table_;
  std::size_t remaining_index_;
  std::size_t& token_count_;
  std::size_t variant_count_ = 1;
  BranchPath branch_path_;
  std::map<std::string, std::vector<Candidate>> candidates_;
  std::map<std::string, std::size_t> choices_;
  std::set<std::string> active_;  // macros that are being expanded, and so do not expand again
};

}  // namespace

ExpandedCode expand_macros(const TokenizedText& text, const SymbolTable& symbol_table) {
  ExpandedCode code;
  std::size_t variant_count = 1;
  std::size_t token_count = 0;
  try {
    while (code.variants.size() < std::min(variant_count, max_variant_count)) {
      MacroExpander expander(symbol_table, code.variants.size(), token_count);
      code.variants.push_back(expander.expand_text(text));
      variant_count = std::max(variant_count, expander.get_variant_count());
    }
  } catch (const ExpansionFailure&) {
    code.is_complete = false;
  }
  if (variant_count > max_variant_count) code.is_complete = false;
  return code;
}

}  // namespace halocline
