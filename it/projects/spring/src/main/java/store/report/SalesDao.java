package store.report;

import java.time.LocalDate;
import lombok.RequiredArgsConstructor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

@Repository
@RequiredArgsConstructor
public class SalesDao {
    private final JdbcTemplate jdbc;

    public int add(String sku, LocalDate day, int units) {
        if (units <= 0) {
            throw new IllegalArgumentException("Units must be positive");
        }
        return jdbc.update("insert into daily_sales values (?, ?, ?)", sku, day, units);
    }

    public int unitsSold(String sku) {
        Integer units = jdbc.queryForObject("select sum(units) from daily_sales where sku = ?", Integer.class, sku);
        return units == null ? 0 : units;
    }
}
