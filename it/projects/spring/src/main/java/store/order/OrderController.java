package store.order;

import jakarta.validation.Valid;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/orders")
public class OrderController {
    private final OrderService orders;

    public OrderController(OrderService orders) {
        this.orders = orders;
    }

    @PostMapping
    public ResponseEntity<PurchaseOrder> place(@Valid @RequestBody OrderRequest request) {
        return ResponseEntity.status(HttpStatus.CREATED).body(orders.place(request));
    }

    @PostMapping("/{id}/payment")
    public ResponseEntity<Void> pay(@PathVariable long id, @RequestHeader(required = false) String cardToken) {
        if (cardToken == null || cardToken.isBlank()) {
            return ResponseEntity.badRequest().build();
        }
        return ResponseEntity.status(orders.pay(id, cardToken) ? HttpStatus.OK : HttpStatus.PAYMENT_REQUIRED)
                .build();
    }

    @PostMapping("/{id}/cancellation")
    public PurchaseOrder cancel(@PathVariable long id) {
        return orders.cancel(id);
    }
}
