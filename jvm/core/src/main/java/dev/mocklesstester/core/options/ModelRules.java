package dev.mocklesstester.core.options;

import java.util.ArrayList;
import java.util.List;

/** Checks the {@code llm.*} options that need, or exclude, one another. */
final class ModelRules {
    private final Options options;
    private final List<String> mistakes = new ArrayList<>();

    private ModelRules(Options options) {
        this.options = options;
    }

    static List<String> mistakesIn(Options options) {
        ModelRules rules = new ModelRules(options);
        options.find(Option.PROVIDER).ifPresentOrElse(rules::checkProvider, rules::checkNoModel);
        rules.checkLimits();
        return rules.mistakes;
    }

    private void checkNoModel() {
        String advice =
                " needs {option:llm.provider}: " + Option.PROVIDER.kind().expected() + ".";
        if (options.usesModel()) {
            mistakes.add("{option:engine=" + options.engine() + "}" + advice);
        } else if (!has(Option.ENGINE)) {
            List.of(Option.URL, Option.MODEL, Option.COMMAND, Option.API_KEY_ENV, Option.SERVER_ID).stream()
                    .filter(this::has)
                    .findFirst()
                    .ifPresent(option -> mistakes.add(nameOf(option) + advice));
        }
    }

    private void checkProvider(String provider) {
        boolean isCommand = provider.equals("command");
        String chosen = "{option:llm.provider=" + provider + "}";
        for (Option<?> needed : isCommand ? List.of(Option.COMMAND) : List.of(Option.URL, Option.MODEL)) {
            if (!has(needed)) {
                mistakes.add(chosen + " needs " + nameOf(needed) + ", which has no default.");
            }
        }
        for (Option<?> unused : isCommand ? List.of(Option.URL, Option.SERVER_ID) : List.of(Option.COMMAND)) {
            if (has(unused)) {
                mistakes.add(chosen + " has no use for " + nameOf(unused) + ". Remove it, or give it an empty value.");
            }
        }
        if (has(Option.API_KEY_ENV) && has(Option.SERVER_ID)) {
            mistakes.add("{option:llm.apiKeyEnv} and {option:llm.serverId} both say where the key is. Remove one.");
        }
    }

    private void checkLimits() {
        if (has(Option.COST_BUDGET) && !(has(Option.INPUT_PRICE) && has(Option.OUTPUT_PRICE))) {
            mistakes.add("{option:llm.costBudget} needs {option:llm.inputPrice} and {option:llm.outputPrice},"
                    + " each for a million tokens.");
        } else if (has(Option.INPUT_PRICE) != has(Option.OUTPUT_PRICE)) {
            mistakes.add("{option:llm.inputPrice} and {option:llm.outputPrice} go together. Give both.");
        }
        if (options.get(Option.OUTPUT_TOKENS) >= options.get(Option.CONTEXT_TOKENS)) {
            mistakes.add(withValue(Option.OUTPUT_TOKENS) + " leaves no room for a prompt in "
                    + withValue(Option.CONTEXT_TOKENS) + ". Lower the first, or raise the second.");
        }
        if (options.get(Option.MIN_PLANS) > options.get(Option.MAX_PLANS)) {
            mistakes.add(withValue(Option.MIN_PLANS) + " is above " + withValue(Option.MAX_PLANS) + ". Change one.");
        }
    }

    private boolean has(Option<?> option) {
        return options.find(option).isPresent();
    }

    private String withValue(Option<?> option) {
        return "{option:" + option.name() + "=" + options.get(option) + "}";
    }

    private static String nameOf(Option<?> option) {
        return "{option:" + option.name() + "}";
    }
}
