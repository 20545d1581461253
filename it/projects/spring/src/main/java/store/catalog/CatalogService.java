package store.catalog;

import java.math.BigDecimal;
import java.util.List;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.StringUtils;
import store.NotFoundException;

@Slf4j
@Service
@RequiredArgsConstructor
public class CatalogService {
    private static final int PAGE_SIZE = 20;
    private static final int LOW_STOCK = 5;

    private final ProductRepository products;

    @Transactional
    public Product create(ProductRequest request) {
        if (products.existsBySku(request.sku())) {
            throw new IllegalStateException("The SKU is taken");
        }
        if (request.price().signum() <= 0) {
            throw new IllegalArgumentException("The price must be positive");
        }
        log.info("Adding product {}", request.sku());
        return products.save(Product.builder()
                .sku(request.sku())
                .name(request.name().trim())
                .price(request.price())
                .stock(request.stock())
                .build());
    }

    public Product get(String sku) {
        return products.findBySku(sku).orElseThrow(() -> new NotFoundException("Product", sku));
    }

    public Page<Product> search(String text, int page) {
        PageRequest request = PageRequest.of(Math.max(page, 0), PAGE_SIZE, Sort.by("name"));
        return StringUtils.hasText(text)
                ? products.findByNameContainingIgnoreCase(text, request)
                : products.findAll(request);
    }

    @Transactional
    public Product reprice(String sku, BigDecimal price) {
        Product product = get(sku);
        if (product.isDiscontinued()) {
            throw new IllegalStateException("The product is discontinued");
        }
        if (price.compareTo(product.getPrice().multiply(BigDecimal.valueOf(2))) > 0) {
            throw new IllegalArgumentException("A price may at most double");
        }
        product.setPrice(price);
        return products.save(product);
    }

    @Transactional
    public void remove(String sku) {
        Product product = get(sku);
        if (product.getStock() > 0) {
            product.setDiscontinued(true);
            products.save(product);
        } else {
            products.delete(product);
        }
    }

    public List<String> toReorder() {
        return products.findByStockLessThanAndDiscontinuedFalseOrderByStockAsc(LOW_STOCK).stream()
                .map(Product::getSku)
                .toList();
    }
}
