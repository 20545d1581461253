package store.order;

import java.time.Clock;
import java.util.List;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import store.NotFoundException;
import store.catalog.CatalogService;
import store.catalog.Product;
import store.customer.Customer;
import store.customer.CustomerService;
import store.order.PurchaseOrder.Status;

@Slf4j
@Service
@Transactional
@RequiredArgsConstructor
public class OrderService {
    private final OrderRepository orders;
    private final CatalogService catalog;
    private final CustomerService customers;
    private final PricingService pricing;
    private final PaymentGateway payments;
    private final Clock clock;

    public PurchaseOrder place(OrderRequest request) {
        Customer customer = customers.get(request.customerId());
        if (customer.isBlocked()) {
            throw new IllegalStateException("The customer is blocked");
        }
        Product product = catalog.get(request.sku());
        if (product.getStock() < request.quantity()) {
            throw new IllegalStateException("There is not enough stock");
        }
        product.setStock(product.getStock() - request.quantity());

        PurchaseOrder order = new PurchaseOrder();
        order.setCustomer(customer);
        order.setProduct(product);
        order.setQuantity(request.quantity());
        order.setTotal(pricing.total(product.getPrice(), request.quantity(), customer.getTier()));
        order.setPlacedAt(clock.instant());
        return orders.save(order);
    }

    public boolean pay(long orderId, String cardToken) {
        PurchaseOrder order = get(orderId);
        if (order.getStatus() != Status.NEW) {
            throw new IllegalStateException("The order is " + order.getStatus());
        }
        try {
            PaymentGateway.Receipt receipt = payments.charge(cardToken, order.getTotal());
            if (receipt.approved()) {
                order.setStatus(Status.PAID);
                order.setPaymentReference(receipt.reference());
            }
            return receipt.approved();
        } catch (PaymentGateway.Unavailable e) {
            log.warn("Could not charge order {}", orderId, e);
            return false;
        }
    }

    public PurchaseOrder cancel(long orderId) {
        PurchaseOrder order = get(orderId);
        switch (order.getStatus()) {
            case SHIPPED -> throw new IllegalStateException("A shipped order cannot be cancelled");
            case CANCELLED -> {
                return order;
            }
            case PAID -> payments.refund(order.getPaymentReference());
            default -> log.debug("Order {} was not paid", orderId);
        }
        order.getProduct().setStock(order.getProduct().getStock() + order.getQuantity());
        order.setStatus(Status.CANCELLED);
        return orders.save(order);
    }

    public List<PurchaseOrder> history(long customerId, Status status) {
        return orders.findByCustomerId(customerId).stream()
                .filter(order -> status == null || order.getStatus() == status)
                .toList();
    }

    public PurchaseOrder get(long orderId) {
        return orders.findById(orderId).orElseThrow(() -> new NotFoundException("Order", orderId));
    }
}
