package dev.pawl.runtime;

import dev.pawl.store.Store;
import java.lang.reflect.RecordComponent;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;

/** Makes each part of the store a bean, so that a class can ask for just those that it uses. */
final class StoreParts implements ImportBeanDefinitionRegistrar {
    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        for (RecordComponent part : Store.class.getRecordComponents()) {
            RootBeanDefinition bean = new RootBeanDefinition();
            bean.setFactoryBeanName("store");
            bean.setFactoryMethodName(part.getName());
            bean.setTargetType(part.getType());
            // The store closes its own parts.
            bean.setDestroyMethodName("");
            registry.registerBeanDefinition("store." + part.getName(), bean);
        }
    }
}
