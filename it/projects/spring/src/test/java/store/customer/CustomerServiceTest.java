package store.customer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class CustomerServiceTest {
    @Mock
    private CustomerRepository customers;

    @Mock
    private Mailer mailer;

    @InjectMocks
    private CustomerService service;

    @Test
    void registeringSendsAWelcome() {
        when(customers.findByEmailIgnoreCase("ada@example.com")).thenReturn(Optional.empty());
        when(customers.save(any())).thenAnswer(call -> call.getArgument(0));

        Customer customer = service.register("ada@example.com");

        assertThat(customer.getEmail()).isEqualTo("ada@example.com");
        verify(mailer).send("ada@example.com", "Welcome");
    }
}
