package store.customer;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.NoArgsConstructor;
import lombok.Setter;

@Entity
@Getter
@NoArgsConstructor(access = AccessLevel.PROTECTED)
public class Customer {
    public enum Tier {
        BASIC,
        SILVER,
        GOLD
    }

    @Id
    @GeneratedValue
    private Long id;

    private String email;

    @Setter
    private Tier tier = Tier.BASIC;

    @Setter
    private int points;

    @Setter
    private boolean blocked;

    public Customer(String email) {
        this.email = email;
    }
}
