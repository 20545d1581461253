package store.order;

import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;

public record OrderRequest(long customerId, @NotBlank String sku, @Positive int quantity) {}
