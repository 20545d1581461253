package store.catalog;

import jakarta.validation.Valid;
import java.net.URI;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.data.domain.Page;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/products")
@RequiredArgsConstructor
public class ProductController {
    private final CatalogService catalog;

    @GetMapping
    public ResponseEntity<List<Product>> search(
            @RequestParam(required = false) String q, @RequestParam(defaultValue = "0") int page) {
        Page<Product> found = catalog.search(q, page);
        return found.isEmpty() ? ResponseEntity.noContent().build() : ResponseEntity.ok(found.getContent());
    }

    @GetMapping("/{sku}")
    public ResponseEntity<Product> get(@PathVariable String sku) {
        Product product = catalog.get(sku);
        if (product.isDiscontinued() && product.getStock() == 0) {
            return ResponseEntity.status(HttpStatus.GONE).build();
        }
        return ResponseEntity.ok(product);
    }

    @PostMapping
    public ResponseEntity<Product> create(@Valid @RequestBody ProductRequest request) {
        Product product = catalog.create(request);
        return ResponseEntity.created(URI.create("/products/" + product.getId())).body(product);
    }

    @DeleteMapping("/{sku}")
    public ResponseEntity<Void> remove(@PathVariable String sku) {
        catalog.remove(sku);
        return ResponseEntity.noContent().build();
    }
}
