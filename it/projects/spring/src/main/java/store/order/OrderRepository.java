package store.order;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

public interface OrderRepository extends JpaRepository<PurchaseOrder, Long> {
    List<PurchaseOrder> findByCustomerId(Long customerId);

    long countByStatus(PurchaseOrder.Status status);

    @Query("select sum(o.total) from PurchaseOrder o where o.status <> 'CANCELLED'")
    BigDecimal revenue();
}
