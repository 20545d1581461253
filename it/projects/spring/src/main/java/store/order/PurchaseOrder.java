package store.order;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.math.BigDecimal;
import java.time.Instant;
import lombok.Getter;
import lombok.Setter;
import store.catalog.Product;
import store.customer.Customer;

@Entity
@Getter
@Setter
public class PurchaseOrder {
    public enum Status {
        NEW,
        PAID,
        SHIPPED,
        CANCELLED
    }

    @Id
    @GeneratedValue
    private Long id;

    @ManyToOne
    private Customer customer;

    @ManyToOne
    private Product product;

    private int quantity;
    private BigDecimal total;
    private Instant placedAt;
    private String paymentReference;

    @Enumerated(EnumType.STRING)
    private Status status = Status.NEW;
}
