package store.order;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import store.customer.Customer;

@Service
public class PricingService {
    private int bulkQuantity;

    @Value("${store.bulk-quantity:10}")
    public void setBulkQuantity(int bulkQuantity) {
        this.bulkQuantity = bulkQuantity;
    }

    public BigDecimal total(BigDecimal price, int quantity, Customer.Tier tier) {
        int percent =
                switch (tier) {
                    case BASIC -> 0;
                    case SILVER -> 5;
                    case GOLD -> 10;
                };
        if (quantity >= bulkQuantity) {
            percent += 5;
        }
        return price.multiply(BigDecimal.valueOf(quantity * (100L - percent), 2)).setScale(2, RoundingMode.HALF_UP);
    }
}
