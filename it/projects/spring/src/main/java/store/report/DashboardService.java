package store.report;

import java.math.BigDecimal;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import store.order.OrderRepository;
import store.order.PurchaseOrder.Status;

@Service
public class DashboardService {
    @Autowired
    private OrderRepository orders;

    @Value("${store.backlog-limit:50}")
    private int backlogLimit;

    public String backlog() {
        long waiting = orders.countByStatus(Status.PAID);
        if (waiting == 0) {
            return "All shipped";
        }
        return waiting > backlogLimit ? "Overloaded" : waiting + " to ship";
    }

    public BigDecimal revenue() {
        BigDecimal revenue = orders.revenue();
        return revenue == null ? BigDecimal.ZERO : revenue;
    }
}
