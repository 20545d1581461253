package store.catalog;

import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.PositiveOrZero;
import java.math.BigDecimal;

public record ProductRequest(
        @NotBlank String sku, @NotBlank String name, @NotNull BigDecimal price, @PositiveOrZero int stock) {}
