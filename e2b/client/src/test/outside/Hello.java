import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.Upload;
import java.time.Duration;

public final class Hello {
    public static void main(String[] arguments) {
        try (E2bClient e2b = new E2bClient(E2bConfig.fromEnvironment(System.getenv()))) {
            Sandbox sandbox = e2b.create(NewSandbox.of("pawl", Duration.ofMinutes(1)));
            sandbox.files().upload(Upload.of("hello.js", "console.log('hello from a sandbox')"));
            System.out.print(sandbox.commands()
                    .run(Command.of("node", "hello.js"), Duration.ofSeconds(30))
                    .stdout());
            e2b.kill(sandbox.id());
        }
    }
}
